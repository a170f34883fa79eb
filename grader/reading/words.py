"""The words that the reader knows, by what they do. In lower case; `_` joins the words of a phrase."""

from __future__ import annotations

_ENGLISH = {
    "yes": "t true yes y yup yep positive 1",
    "no": "f false no n nope negative 0",
    "label": "question problem exercise answer ans response number no q",
    "section": "section part",
    "absent": "absent",
    "negation": "not no never neither nor without except cannot non is_not",
    "answer": "answer ans final final_answer",
    "conclusion": "so therefore thus hence conclusion in_conclusion consequently overall",
    "reason": "because since reason as_the although though whereas while",
    "condition": "given if when assuming",
    "supposition": "if suppose supposing had otherwise unless",
    "alternative": "or maybe either",
    "comparison": "than rather_than instead_of over beats beat exceeds versus vs compared unlike against",
    "correction": "correction oops wait corrected redo scratch_that",
    "hedge": "unsure not_sure whichever guess guessing friend",
    "proviso": "hardly almost only_if only_when necessarily",
    "rejection": "wrong incorrect impossible unlikely least lowest worst smallest smaller lower less avoid"
    " excluded anything",
    "givens": "given givens known data",
    "check": "check checking verify verification sanity as_expected",
    "question": "what which how whether",
    "unit": "in",
    "reference": "page slide step question q part problem exercise day path case table figure equation eq"
    " chapter section round line row week lecture t",
    "precision": "decimal decimals significant sig digit digits dp sf d s places",
    "link": "is are equals equal_to was be becomes gives giving yields get adds_up add_up sums_to",
    "conjunction": "and",
    "bound": "than at_least at_most above below under between up_to or_more or_less half_of root_of half"
    " complement_of inverse_of loss_of twice negative squared sqrt log ln exp per_thousand is_not is_wrong",
    "*": "times multiplied_by",
    "/": "over divided_by",
    "of": "in of out_of",
    "+": "plus",
    "-": "minus",
    "^": "",
    "percent": "percent per_cent pct percentage",
    "evidence": "e x d evidence data observations obs features",
    "prior": "prior priors",
    "likelihood": "likelihood likelihoods",
    "joint": "score scores product joint numerator unnormalised unnormalized",
    "total": "total sum denominator z marginal",
    "posterior": "posterior posteriors normalised normalized normalise normalize normalising normalizing",
    "ratio": "odds ratio alpha α",
    "independent": "independent independence indep separated dseparated ⊥ ⫫",
    "dependent": "dependent dconnected",
    "blocked": "blocked closed inactive",
    "open": "active open unblocked connected",
    "between": "conditionally d path longer",
    "whole_set": "mb blanket scope",
    "chance": "p pr prob",
    "empty": "empty none nothing",
    "member": "parent parents child children co coparent coparents spouse spouses other its s markov blanket"
    " mb scope factor new consists contains includes",
    "filler": "result option choice letter i my we our think choose pick the a an it there of most likely"
    " probable about around approx approximately roughly probability prob chance variable variables node"
    " nodes"
    " set only just present map mpe best value p they both indeed then that this to",
}
_INDONESIAN = {
    "yes": "ya iya benar betul bener positif",
    "no": "tidak tdk nggak ngga enggak gak ga salah bukan negatif",
    "label": "soal pertanyaan jawaban jawab nomor nomer",
    "section": "bagian bag sesi",
    "absent": "tidak_ada",
    "negation": "tidak tak tdk nggak ngga enggak gak ga bukan bukanlah tidaklah tanpa selain kecuali belum"
    " tidak_ada",
    "answer": "jawab jawaban jawabannya jwb hasil_akhir hasil_akhirnya",
    "conclusion": "jadi maka sehingga kesimpulan kesimpulannya simpulan dengan_demikian karena_itu berarti",
    "reason": "karena krn sebab soalnya alasan alasannya padahal meskipun walaupun meski sedangkan",
    "condition": "jika bila apabila diketahui kalau saat ketika dengan_syarat",
    "supposition": "jika kalau bila apabila seandainya andai andaikan",
    "alternative": "atau ataupun",
    "comparison": "daripada dibanding dibandingkan mengalahkan besar_dari tinggi_dari baik_dari ketimbang",
    "correction": "ralat koreksi revisi eh perbaikan salah_hitung",
    "hedge": "ragu bingung kurang_yakin tidak_yakin tebak tebakan teman kebalikannya",
    "proviso": "hampir belum_tentu hanya_jika hanya_bila hanya_kalau",
    "rejection": "salah mustahil terkecil terendah terburuk kecil rendah jangan hindari dicoret keliru"
    " tidak_mungkin",
    "givens": "diketahui dik diket",
    "check": "cek periksa verifikasi pengecekan",
    "question": "apakah berapa berapakah manakah ditanya ditanyakan dit",
    "unit": "dalam satuan",
    "reference": "halaman hal hlm langkah tahap soal no nomor bagian hari jalur kasus tabel gambar persamaan"
    " bab baris minggu pertemuan ke observasi bukti",
    "precision": "angka desimal tempat",
    "link": "adalah ialah yaitu yakni bernilai sama_dengan menjadi sebesar diperoleh didapat",
    "conjunction": "dan serta",
    "bound": "lebih_dari kurang_dari daripada besar_dari kecil_dari di_atas di_bawah diatas dibawah antara"
    " minimal maksimal hingga sampai atau_lebih atau_kurang ke_atas ke_bawah setengah_dari separuh setengah"
    " akar komplemen kebalikan rugi negatif kuadrat per_seribu bukan_jawabannya",
    "*": "kali dikali dikalikan",
    "/": "per bagi dibagi",
    "of": "dari",
    "+": "tambah ditambah",
    "-": "dikurangi dikurang",
    "^": "pangkat",
    "percent": "persen prosen persentase",
    "evidence": "bukti fitur",
    "prior": "priornya",
    "likelihood": "",
    "joint": "skor skornya hasil_kali pembilang pembilangnya gabungan perkalian",
    "total": "totalnya jumlah jumlahnya penyebut penyebutnya",
    "posterior": "posteriornya normalisasi ternormalisasi dinormalisasi",
    "ratio": "rasio",
    "independent": "independen bebas terpisah terpisahkan",
    "dependent": "dependen bergantung saling_tergantung terkait berkaitan berhubungan terikat",
    "blocked": "terblokir diblok diblokir terblok tertutup terhalang",
    "open": "aktif terbuka terhubung",
    "between": "saling jalur lintasan secara lagi",
    "whole_set": "selimut selimutnya",
    "chance": "peluang",
    "empty": "kosong tidak_ada",
    "member": "orang tua orangtua induk anak anaknya pasangan lain dari faktor selimut selimutnya terdiri",
    "filler": "hasil hasilnya nilai nilainya akhir pilihan pilih opsi saya aku menurut yang itu ini nya ada"
    " terjadi paling mungkin sekitar kira kurang_lebih dibulatkan peluang peluangnya probabilitas"
    " probabilitasnya kemungkinan kemungkinannya variabel simpul himpunan saja hanya keduanya mereka pak bu"
    " yang_benar",
}


def _of(*kinds: str) -> frozenset[str]:
    return frozenset(w for table in (_ENGLISH, _INDONESIAN) for kind in kinds for w in table[kind].split())


YES, NO, NEGATIONS = _of("yes"), _of("no"), _of("negation")
LABELS, SECTIONS = _of("label"), _of("section")  # before the number of one
ABSENT = _of("absent")  # a false state, but no answer to a question of yes or no
ANSWERS, CONCLUSIONS, REASONS = _of("answer"), _of("conclusion"), _of("reason")
CONDITIONS, SUPPOSITIONS = _of("condition"), _of("supposition")
ALTERNATIVES, COMPARISONS = _of("alternative"), _of("comparison")
CORRECTIONS, HEDGES, REJECTIONS = _of("correction"), _of("hedge"), _of("rejection")
PROVISOS = _of("proviso")
GIVENS, CHECKS, QUESTIONS = _of("givens"), _of("check"), _of("question")
REFERENCES, PRECISION = _of("reference"), _of("precision")  # before and after a number that is no quantity
LINKS, CONJUNCTIONS = _of("link"), _of("conjunction")
PERCENT, EVIDENCE, EMPTY, MEMBERS = _of("percent"), _of("evidence"), _of("empty"), _of("member")
INDEPENDENT, DEPENDENT, BLOCKED, OPEN = _of("independent"), _of("dependent"), _of("blocked"), _of("open")

OPERATORS = {word: sign for sign in "*/+-^" for word in _of(sign)}
OUT_OF = _of("of")  # a division only between whole numbers
BOUNDS = _of("bound", "*", "/", "-", "+")  # beside a number, these make it another one
FILLERS = _of("filler", "link", "conjunction", "conclusion", "answer")  # these change no meaning

BETWEEN = FILLERS | _of("between")  # what may stand between a "not" and "independent"
IN_UNITS = _of("unit")  # "in millions"
WHOLE_SET, CHANCE = _of("whole_set"), _of("chance")  # what the set is called, and the P of P(A)

# The part that a named number plays in the working.
ROLES = {
    **{
        w: role for role in ("prior", "likelihood", "joint", "total", "posterior", "ratio") for w in _of(role)
    },
    **{role: role for role in ("eu", "meu", "vpi")},
}
SCALES = {
    **dict.fromkeys(("ribu", "ribuan", "rb", "k", "thousand", "thousands"), 3),
    **dict.fromkeys(("juta", "jutaan", "jt", "million", "millions"), 6),
    **dict.fromkeys(("miliar", "milyar", "billion", "billions"), 9),
    **dict.fromkeys(("triliun", "trillion"), 12),
}
COUNTS = {
    word: count
    for names in (
        "one two three four five six seven eight nine ten eleven twelve",
        "satu dua tiga empat lima enam tujuh delapan sembilan sepuluh sebelas",
        "pertama kedua ketiga keempat kelima keenam ketujuh kedelapan",
    )
    for count, word in enumerate(names.split(), 1)
}
PHRASES = frozenset(word for word in _of(*_ENGLISH) if "_" in word)

NO_ANSWER = (
    r"(?:tidak|tdk|belum|blm|n?gg?ak?|enggak|kurang) ?(?:tahu|tau|paham|mengerti|ngerti|bisa|sempat"
    r"|dijawab|dikerjakan|selesai)|(?:do ?n[o'’]?t|do not) know|no (?:idea|answer)|not sure|idk|n/a"
)
