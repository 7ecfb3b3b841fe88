import gc

from mcap.reader import make_reader
from mcap.records import ChunkIndex

from usv_control.graph import topics
from usv_control.logs.layout import Dossier
from usv_control.logs.writer import LogWriter


def test_a_log_is_indexed_without_keeping_an_object_for_each_chunk(tmp_path):
    def kept():
        return sum(type(each) is ChunkIndex for each in gc.get_objects())

    gc.collect()
    before = kept()
    writer = LogWriter(tmp_path / "run.mcap", Dossier({"namespace": "usv"}, {}), 0.0, 0.0)
    for second in range(1, 21):
        writer.add([(second, topics.SPEED, topics.SPEED.codec.encode(1.0, 0.0, ""))], 0.0)
        writer.commit()
    assert kept() <= before
    writer.close()
    with writer.path.open("rb") as file:
        chunks = make_reader(file).get_summary().chunk_indexes
    assert [chunk.message_start_time for chunk in chunks] == [k * 10**9 for k in range(1, 21)]
