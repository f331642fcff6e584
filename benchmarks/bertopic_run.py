"""BERTopic's defaults, run in an environment of their own: texts in, topics and CPU seconds out."""

import json
import sys
import time

from bertopic import BERTopic

for line in sys.stdin:
    start = time.process_time()
    topics, _ = BERTopic().fit_transform(json.loads(line))
    print(json.dumps([list(map(int, topics)), time.process_time() - start]), flush=True)
