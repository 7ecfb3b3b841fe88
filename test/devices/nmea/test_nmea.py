import json
import math
import socket
import threading
import time
from random import Random

import pytest
from pynmeagps import NMEAReader

from usv_control.devices.nmea.feeds import listen
from usv_control.devices.nmea.meanings import WindKind
from usv_control.devices.nmea.reader import Reader
from usv_control.devices.nmea.sentences import encode
from usv_control.devices.parameters import NmeaParameters, NmeaPort
from usv_control.signals import Velocity
from usv_control.vessel.frames import compass_of_yaw

KNOT = 1852 / 3600
GGA = "GPGGA,120000,4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,"


def reader(**keys):
    return Reader(NmeaParameters(ports={"a": {"port": "-"}, "b": {"port": "-"}}, **keys))


def read(*bodies, by=None, port="a", quantity=None):
    readings = (by or reader()).feed(port, b"".join(map(encode, bodies)), 0.0)
    return [reading.value for reading in readings if quantity in (None, reading.quantity)]


def test_positions_agree_with_an_independent_parser():
    rng = Random(1)
    for _ in range(200):
        place = (
            f"{rng.randrange(90):02}{rng.uniform(0, 59.99):010.7f},{rng.choice('NS')},"
            f"{rng.randrange(180):03}{rng.uniform(0, 59.99):010.7f},{rng.choice('EW')}"
        )
        for body in (
            f"GNGGA,010203.40,{place},4,12,0.8,1,M,1,M,,",
            f"GNGNS,010203.40,{place},NR,12,0.8,1,1,,",
            f"GPRMC,010203.40,A,{place},0.1,3,020127,,,D",
            f"GPGLL,{place},010203.40,A,A",
        ):
            (ours,), theirs = read(body, quantity="position"), NMEAReader.parse(encode(body))
            assert ours[:2] == pytest.approx((theirs.lat, theirs.lon), abs=1e-9)
            assert ours.time_of_day == pytest.approx(3723.4)


@pytest.mark.parametrize(
    ("bodies", "heading"),
    [
        (["GPHDT,274.07,T"], 274.07),
        (["GPTHS,23.34,A"], 23.34),
        (["HCHDG,358.0,1.5,E,2.5,E"], 2.0),
        (["HCHDG,10.0,,,12.5,W"], 357.5),
        (["GPRMC,,V,,,,,,,,3.1,W", "HCHDM,100.0,M"], 96.9),
        (["HCHDG,90.0,0.0,,7.1,W"], 82.9),
        (["GPRMC,,V,,,,,,,,15,E", "GPRMC,,V,,,,,,,,0.0,E", "HCHDM,90,M"], 105),
        (["IIVHW,182.4,T,181.7,M,0.0,N,0.0,K"], 182.4),
    ],
)
def test_a_heading_is_true(bodies, heading):
    assert compass_of_yaw(*read(*bodies)) == pytest.approx(heading)


def test_a_set_variation_comes_before_the_instruments():
    (yaw,) = read("HCHDG,100.0,0.0,E,0.0,E", by=reader(variation_deg=-12))
    assert compass_of_yaw(yaw) == pytest.approx(88)


def test_a_course_is_a_velocity_and_a_turn_to_port_is_positive():
    assert read("GPVTG,90,T,,M,,N,3.6,K,A")[0] == pytest.approx((1, 0))
    assert read("GPRMC,1,A,100,N,100,E,2,180,,,", quantity="course")[0] == pytest.approx(
        (0, -2 * KNOT)
    )
    assert read("IIROT,-60,A") == [pytest.approx(math.radians(1))]


@pytest.mark.parametrize(
    "body",
    [
        "WIMWV,90,R,10,M,A",
        "WIMWV,090.0,R,36,K,A",
        f"02MWV,90,R,{10 / KNOT:.6f},N",
        "IIMWV,90,R,22.36936,S,A",
        "IIMWV,90,R,22.36936,P,00",
        "IIMWV,90,R,1968.504,F,A",
        f"IIVWR,090,R,{10 / KNOT:.6f},N,,,,",
        "IIVWR,90,R,,,,,36,K",
    ],
)
def test_a_wind_from_starboard_blows_to_port_in_every_unit(body):
    ((kind, velocity),) = read(body)
    assert (kind, velocity) == (WindKind.APPARENT, pytest.approx((0, 10), abs=1e-4))


@pytest.mark.parametrize(
    "body",
    [
        "WIMWV,120,T,10,M,A",
        "WIVWT,120,R,,,10,M,,",
        "WIMWD,90,T,,M,,N,10,M",
        f"WIMDA,,I,,B,,C,,C,,,,C,90.0,T,85.0,M,{10 / KNOT:.6f},N,,M",
    ],
)
def test_a_true_wind_is_made_apparent_in_the_axes_of_its_instrument(body):
    """The boat goes north at 2 m/s in an east wind; the instrument's zero is 30° to port."""
    (wind,) = read(body)
    felt = complex(*wind.apparent(math.pi / 2, Velocity(2, 0, 0), math.radians(30)))
    assert felt * complex(math.sqrt(3) / 2, 0.5) == pytest.approx(-2 + 10j, abs=1e-4)


@pytest.mark.parametrize(
    "body",
    [
        "GPGGA,120000,,,,,0,00,99.99,,,,,,",
        GGA.replace(",1,08", ",0,08"),
        GGA.replace(",1,08", ",6,08"),
        GGA.replace("4807.038", "4867.038"),
        GGA.replace("4807.038,N", "4807.038,"),
        "GPGGA,120000,0000.000,N,00000.000,E,1,08,0.9,,,,,,",
        "GPGLL,4807.038,N,01131.000,E,120000,V",
        "GPGNS,120000,4807.038,N,01131.000,E,NN,00,,,,,",
        "GPVTG,,T,,M,0.0,N,0.0,K,A",
        "GPVTG,10,T,,M,1.0,N,,K,N",
        *("GPHDT,,T", "GPHDT,nan,T", "GPHDT,-1.-3,T", "GPHDT,1e2,T", "GPHDT,361,T"),
        *("GPTHS,23.34,V", "GPTHS,23.34,E", "HCHDM,100,M", "HCHDG,100,,,,", "IIROT,3,V"),
        *("WIMWV,90,R,10,M,V", "WIMWV,,R,10,M,A", "WIMWV,90,R,,M,A", "WIMWV,90,R,10,,A"),
        *("IIMWV,90,R,10,M,04", "WIMWV,90,R,999.9,M,A", "WIMWD,,T,,M,5,N,2.6,M", "WIMWV"),
    ],
)
def test_what_is_void_is_counted_and_never_becomes_a_number(body):
    by = reader()
    assert (read(body, by=by), by.void.total(), by.corrupt) == ([], 1, 0)


def test_a_source_that_turns_void_says_so():
    assert read(GGA, "GPGGA,120001,,,,,0,00,,,,,,,")[1] is None


def test_the_error_of_a_fix_comes_from_the_receiver_or_else_from_its_quality():
    rtk, poor = GGA.replace(",1,08", ",4,08"), GGA.replace("0.9", "4.0")
    assert [fix.sd for fix in read(rtk, poor, "GPGST,1,1,1,1,1,0.4,0.6,1", GGA)] == [0.02, 6, 0.6]


def test_the_best_sentence_is_kept_to_and_a_fix_counts_once():
    rmc = "GPRMC,12000{},A,4807.038,N,01131.000,E,,,,,"
    gga = GGA.replace("120000", "12000{}")
    bodies = [body.format(second) for second in range(3) for body in (rmc, gga)]
    assert [fix.time_of_day for fix in read(*bodies, quantity="position")] == [43200, 43201, 43202]


def test_two_instruments_are_never_mixed_and_the_ambiguity_is_named():
    by = reader()
    speeds = [math.hypot(*w.velocity) for w in read(*["02MWV,1,R,2,M", "24MWV,1,R,9,M"] * 2, by=by)]
    assert speeds == pytest.approx([2, 2])
    assert "a:02MWV" in by.choices["wind"].ambiguity
    assert "a:24MWV" in by.choices["wind"].ambiguity


def test_a_better_sentence_from_another_instrument_does_not_take_over_under_way():
    by = reader()
    read("HCHDG,90,,,0,E", by=by)
    assert list(by.feed("b", encode("WIHDT,135,T"), 60.0)) == []
    assert "b:WIHDT" in by.choices["heading"].ambiguity
    assert len(list(by.feed("a", encode("HCHDT,90,T"), 60.0))) == 1


def test_a_receiver_may_change_its_talker_but_two_receivers_are_not_mixed():
    other = GGA.replace("GP", "GN").replace("4807", "4808")
    one, two = reader(), reader()
    assert (
        len(read(GGA, GGA, other, other, other, by=one)),
        one.choices["position"].ambiguity,
    ) == (4, "")
    assert len({fix.latitude for fix in read(*[GGA, other] * 5, by=two)}) == 1
    assert "a:GNGGA" in two.choices["position"].ambiguity


@pytest.mark.parametrize("wish", ["b", "b:HC", "b:hdg", "b:HCHDG"])
def test_a_source_is_chosen_for_each_quantity(wish):
    by = reader(heading=wish, wind=False)
    assert len(read("GPHDT,10,T", "WIMWV,1,R,2,M,A", GGA, by=by)) == 1
    assert compass_of_yaw(*read("HCHDG,20,,,0,E", by=by, port="b")) == pytest.approx(20)


LOG = [GGA, "GPHDT,274.07,T", "WIMWV,297.6,R,4,M,A", "WIMWV,297.5,T,9,M,A", "WIMWV,10,R,6,M,A"]
CLEAN = b"".join(map(encode, LOG))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(b"\r", b""),
        CLEAN.replace(b"\n", b""),
        CLEAN.replace(b"\r\n", b""),
        b"\xef\xbb\xbfHarbour trial, day 2\n\n" + CLEAN.rstrip(),
        CLEAN.replace(b"$", b"1397677039000;N;$"),
        CLEAN.replace(b"$", b"\\s:boat,c:1397677039*5F\\$").replace(b"\r", b",1397677039\r"),
        b"!AIVDM,1,1,1,,13aI8e?P00PGpU:NR6s00?vT2000,0,0*1C\r\n" + CLEAN,
    ],
    ids=range(8),
)
def test_a_log_reads_the_same_however_it_was_saved(saved):
    whole, bytewise = reader(), reader()
    values = [r.value for byte in saved for r in bytewise.feed("a", bytes([byte]), 0.0)]
    assert values == [r.value for r in whole.feed("a", saved, 0.0)] == read(*LOG)
    assert whole.corrupt == bytewise.corrupt == 0


def test_usv_nmea_counts_what_it_reads_and_what_it_drops(usv, tmp_path):
    bad = b"$GPHDT,1,T*00\r\n$GPHDT,2,T\r\n$SDVLW,$SDVLW,1*59\r\n" + encode("GPHDT,,T")
    (tmp_path / "log").write_bytes(bad + CLEAN)
    said = json.loads(usv("nmea", "log", "--json").stdout)
    counts = [said[key] for key in ("fixes", "headings", "apparent_winds", "rejected", "corrupt")]
    assert counts == [1, 1, 2, 4, 3]
    assert said["last_fix"] == pytest.approx({"latitude": 48.1173, "longitude": 11 + 31 / 60})
    assert said["apparent_wind_mean_mps"] == pytest.approx(5)
    missing = usv("nmea", "nothing.log")
    assert (missing.returncode, "nothing.log: No such file" in missing.stderr) == (2, True)


def test_an_instrument_without_checksums_is_read_only_where_that_is_declared():
    by = Reader(NmeaParameters(ports={"a": {"port": "-", "checksums": False}}))
    assert len(list(by.feed("a", b"$GPHDT,2,T\r\n$GPHDT,1,T*00\r\n$GPHDT,3$", 0.0))) == 1


def test_sentences_come_by_udp_on_this_computer_alone_by_default():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            address = probe.getsockname()
        port = NmeaPort(port=f"udp://:{address[1]}")
        stream = listen(port)
        assert (port.udp_address, next(stream)) == (address, b"")
        threading.Thread(target=sender.sendto, args=(CLEAN, address)).start()
        assert next(filter(None, stream)) == CLEAN
        stream.close()


def test_a_log_is_played_no_faster_than_its_fixes_came(tmp_path):
    times = "115959.9", "120000.0", "120000.2"
    (tmp_path / "log").write_bytes(b"".join(encode(GGA.replace("120000", t)) for t in times))
    began = time.monotonic()
    assert len(list(listen(NmeaPort(port=str(tmp_path / "log"))))) == 3
    assert time.monotonic() - began >= 0.3
