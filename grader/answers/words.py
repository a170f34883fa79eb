"""The Indonesian and English words that the reader knows, in lower case."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


YES = _words("t true yes ya iya y yup yep benar betul bener positif positive 1")
NO = _words("f false no tidak tdk nggak ngga enggak gak ga salah bukan n nope negatif negative 0")

NEGATIONS = _words(
    "tidak tak tdk nggak ngga enggak gak ga bukan bukanlah tidaklah tanpa non selain kecuali belum"
    " not no never neither nor without except cannot"
)

# These make a named answer doubtful wherever they stand.
DOUBTS = _words(
    "salah mustahil terkecil terendah terburuk kecil rendah jangan hindari wrong false incorrect impossible"
    " unlikely least lowest worst avoid but other"
)

ALTERNATIVES = _words("atau ataupun or maybe either")
CONTRASTS = _words("tapi tetapi namun melainkan ralat but however actually")
REASONS = _words("karena krn sebab soalnya alasan alasannya because since reason")
CONCLUSIONS = _words("jadi maka sehingga kesimpulan kesimpulannya so therefore thus hence")
CONDITIONS = _words("given jika bila apabila diketahui if when")
LINKS = _words("adalah ialah yaitu yakni bernilai is are equals")
CONJUNCTIONS = _words("dan serta and")

# Words that leave the meaning of an answer as it is.
FILLERS = (
    LINKS
    | CONJUNCTIONS
    | CONCLUSIONS
    | _words(
        "jawab jawaban jawabannya jwb hasil hasilnya nilai nilainya akhir pilihan pilih opsi saya aku menurut"
        " yang itu ini nya ada terjadi paling mungkin sekitar kira kurang lebih sebesar dibulatkan menjadi"
        " peluang peluangnya probabilitas probabilitasnya kemungkinan variabel simpul himpunan saja hanya"
        " answer ans result final option choice letter i my think choose pick the a an it there be of most"
        " likely probable about around approx approximately roughly probability chance variable variables"
        " node nodes set only just present map mpe best"
    )
)

# What the members of a Markov blanket or a scope may be introduced as.
ROLES = _words(
    "parent parents child children co coparent coparents spouse spouses other its s markov blanket scope"
    " orang tua orangtua induk anak anaknya pasangan lain dari faktor factor selimut"
)

MULTIPLIERS = {
    **dict.fromkeys(("ribu", "rb", "k", "thousand"), 10**3),
    **dict.fromkeys(("juta", "jt", "million"), 10**6),
    **dict.fromkeys(("miliar", "milyar", "billion"), 10**9),
    **dict.fromkeys(("triliun", "trillion"), 10**12),
}
