import os

from hypothesis import settings

os.environ["PPL_LANG"] = "en"  # whatever this machine's locale is
os.environ["PPL_DEBUG"] = "1"  # a fault of ours fails the test, with its traceback

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
