"""Every limit on input and work. docs/limits.md states them for users."""

MIB = 2**20

# Files
FILE_BYTES = 128 * MIB  # after decompression
SHEET_CELLS = 10_000_000
IMPORT_DEPTH = 20

# The language
NESTING = 40  # brackets and blocks
STATEMENTS = 500_000  # after loops are expanded
EXPANSION = 40_000_000  # characters of statements and names, once loops and ranges are written out
ERRORS = 100  # reported in one run
VARIABLES = 250_000
STATES = 100_000  # of one variable
TABLE_CELLS = 10_000_000  # of all tables together
NUMBER_DIGITS = 4_000  # above and below the line of one fraction

# Inference
MEMORY = 2048 * MIB  # the default budget; work that needs more is sliced
WORK = 10**11  # multiplications in one question
ANSWER_CELLS = 1_000_000
CHAIN_STATES = 100  # of a chain whose stationary distribution is asked for
TIES = 2_000  # listed beside one best assignment
TIED_STATES = 50_000  # in all of those together

# Pictures
PICTURE_NODES = 2_500
PICTURE_SECONDS = 8  # to lay out one network

# Assignments
DRAWS = 2_000  # tries to find values of the params that meet every require
EXPORTED_VARIANTS = 1_000
MOODLE_FIELDS = 40  # answer boxes or choices in one exported question
GIVENS_ROWS = 200  # of one table printed on a question sheet

# Worked solutions, which become summaries past these
SOLUTION_ITEMS = 12  # in one list or product
SOLUTION_ROWS = 40  # of one table
SOLUTION_NUMBERS = 150  # multiplied in one elimination; five times as many under `using` or `order`
SOLUTION_LINES = 80  # of working for all marginals; a third as many for a step on the way
SOLUTION_SEARCH = 5_000  # cells or paths looked through to write one table
SOLUTION_PICTURE = 60  # variables in a pictured network
SOLUTION_PICTURE_WORK = 10**9  # multiplications for its bars

# Submissions
SUBMISSION_BYTES = 20 * MIB  # one file, after decompression
SUBMISSION_CHARACTERS = 500_000  # of text in one file
SUBMISSION_LABELS = 2_000  # lines of one file that begin like a label
SUBMISSION_FILES = 200  # in one student's folder or archive
ANSWER_CHARACTERS = 50_000
CHECKED_CLAIMS = 500  # of one answer's working
ARCHIVE_BYTES = 4096 * MIB
ARCHIVE_FILES = 100_000
ARCHIVE_DEPTH = 3
SUBMISSION_SECONDS = 10  # to read one document or check one model
SUBMISSION_MEMORY = 1024 * MIB
SUBMITTED_MODEL_BYTES = 1 * MIB
SUBMITTED_MODEL_SIZE = 5_000  # statements, variables or table cells, and ten times as many characters of code
SUBMITTED_MODEL_GROWTH = 4  # times the size of the lecturer's models, allowed on top of that

# Diagnosis of mistakes, which is left out past these
DIAGNOSIS_PIECES = 12  # observations or events that are tried one by one
DIAGNOSIS_HYPOTHESES = 64  # entries of an answer
DIAGNOSIS_WORK = 10**8  # multiplications in one changed question

# The playground, per request
REQUEST_BYTES = 4 * MIB
REQUEST_SECONDS = 10
REQUEST_MEMORY = 1024 * MIB
