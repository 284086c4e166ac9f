"""Records tests/fixtures/lab anew. Usage: python3 tests/lab/record.py [ENGINE]..."""

import gzip
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from days import ENGINES, first_day, short_day, started
from engine import CACHE
from patients import patients

FIXTURES = Path(__file__).resolve().parents[1] / 'fixtures' / 'lab'

# Lines that come once for each task or setting. The first few of each kind are kept.
CHATTER = re.compile(r'^\S+ \S+ INFO (CodecPool|DAGScheduler|Executor|TaskSetManager|MemoryStore'
                     r'|TaskSchedulerImpl|SparkExecutorCache|BlockManagerInfo|SparkContext):'
                     r'|^\S+\tINFO\tmain\t(Bootstrap)\t'
                     r'|^\{"Event":"SparkListener(Task\w+|Stage\w+|Job\w+)"')
KEPT_OF_EACH = 25


def trimmed(lines: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for line in lines:
        if chatter := CHATTER.match(line):
            kind = chatter[chatter.lastindex or 0]
            seen[kind] += 1
            if seen[kind] > KEPT_OF_EACH:
                continue
        if line.startswith('{"Event":"SparkListenerEnvironmentUpdate"'):
            event = {key: value if key in ('Event', 'Spark Properties') else {}
                     for key, value in json.loads(line).items()}
            line = json.dumps(event, separators=(',', ':')) + '\n'
        yield line


def zstd(option: str, data: bytes) -> bytes:
    return subprocess.run(['zstd', '-c', '--no-check', option], input=data, check=True,
                          stdout=subprocess.PIPE).stdout


def keep(source: Path, target: Path, anonymous: Callable[[str], str]) -> None:
    data = zstd('-d', source.read_bytes()) if source.suffix == '.zstd' else source.read_bytes()
    lines = [line.encode() for line in trimmed(re.findall('.*\n|.+', anonymous(data.decode())))]
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.suffix == '.zstd':
        # Spark ends a frame whenever it flushes. Fewer frames are smaller, but there are several.
        target.write_bytes(b''.join(zstd('-19', b''.join(lines[at:at + 500]))
                                    for at in range(0, len(lines), 500)))
    elif source.suffix in ('.log', '.json'):
        Path(f'{target}.gz').write_bytes(gzip.compress(b''.join(lines), mtime=0))
    else:
        target.write_bytes(b''.join(lines))


def record(name: str, scratch: Path) -> None:
    def anonymous(text: str) -> str:
        for local, public in ((scratch, '/lab'), (CACHE, '/opt'), (Path.home(), '/opt')):
            text = text.replace(str(local), public)
        return text

    with started(name, scratch) as engine:
        tables = patients(engine)
        days = [first_day(engine, tables), short_day(engine, tables)]
    shutil.rmtree(FIXTURES / name, ignore_errors=True)
    for day in days:
        for file in filter(Path.is_file, day.rglob('*')):
            keep(file, FIXTURES / name / file.relative_to(scratch), anonymous)


if __name__ == '__main__':
    for engine_name in sys.argv[1:] or ENGINES:
        with tempfile.TemporaryDirectory() as folder:
            record(engine_name, Path(folder))
