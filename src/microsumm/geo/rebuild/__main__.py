"""Rebuild the bundled data. `make gazetteer` and `make tagger` fetch the sources and run these.

python -m microsumm.geo.rebuild gazetteer NODE_MODULES
python -m microsumm.geo.rebuild tagger IDRISI
"""

import sys
from pathlib import Path

from microsumm.geo.rebuild.common import rebuild_common_words
from microsumm.geo.rebuild.gazetteer import rebuild_gazetteer
from microsumm.geo.rebuild.idrisi import Annotated
from microsumm.geo.rebuild.outlines import rebuild_outlines
from microsumm.geo.rebuild.tagger import rebuild_tagger

if __name__ == "__main__":
    match sys.argv[1:]:
        case ["gazetteer", packages]:
            rebuild_gazetteer(Path(packages))
            rebuild_outlines(Path(packages))
            rebuild_common_words()
        case ["tagger", folder] if files := sorted(Path(folder).glob("*.jsonl")):
            rebuild_tagger([Annotated.read(file) for file in files])
        case _:
            sys.exit(__doc__)
