"""`python -m microsumm.digest.train` rebuilds the model. The work is with the research code."""

import runpy

if __name__ == "__main__":
    runpy.run_module("microsumm.bench.train_digest", run_name="__main__")
