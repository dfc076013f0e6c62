"""The pixel core's two streams: a header and a window in, five words out."""

from amaranth.hdl import Array, Cat, Const, Module, Mux, Signal, signed
from amaranth.lib import data, stream
from amaranth.lib.wiring import Component, In, Out, Signature

from touchline.fpga.board.pixel_driver import BLANK, CELLS_POSITION, FULL_RATE, REPLY_BEATS, WRONG_LENGTH
from touchline.fpga.model.design import RATE_BITS
from touchline.fpga.model.packets import RATE_POSITION
from touchline.fpga.model.pixel_design import PixelDesign
from touchline.fpga.rtl.words import counter, emit, flow, held

BEATS = stream.Signature(data.StructLayout({"data": 32, "last": 1}))
READING = {"across": signed(16), "down": signed(16), "peak": signed(32), "psr": 32, "apce": 32}
RING_ROWS = 8  # of the window that are on chip at once
PLACES = ("left", "across", "top", "down")  # the header's origin and step, along a row and down a column


def window_signature(design: PixelDesign) -> Signature:
    """A window on its way to the resampler. The header's fields hold from `start` to the reply."""
    index = range(design.longest)
    members = dict.fromkeys(PLACES, Out(design.position_bits)) | {
        "last_col": Out(index),
        "last_row": Out(index),
        "start": Out(1),
        "beats": Out(flow(word=range(design.longest // 4), row=range(RING_ROWS), pixels=32)),
        "rows": Out(range(design.longest + 1)),  # that are complete
        "oldest": In(range(design.longest + 1)),  # the first row that is still needed
    }
    return Signature(members)


class WindowReceiver(Component):
    """Reads a packet, and no other until `release`. It fills a short one with zeros and cuts a long one."""

    def __init__(self, design: PixelDesign) -> None:
        ports = {"source": In(BEATS), "release": In(1), "window": Out(window_signature(design))}
        flags = dict.fromkeys(("train", "has_ended", "wrong_length"), Out(1))
        super().__init__(ports | flags | {"rate": Out(RATE_BITS + 1)})

    def elaborate(self, platform: None) -> Module:
        m, source, window = Module(), self.source, self.window
        ended = Signal()
        wants = Signal()
        has_room = Signal()
        word = Signal.like(window.beats.p.word, name="word")
        beat, is_offered = Mux(ended, 0, source.p.data), source.valid | ended
        m.d.comb += source.ready.eq(wants & ~ended)
        # It lags by a cycle, in which a narrow window can gain a row.
        m.d.sync += [has_room.eq(window.rows < window.oldest + (RING_ROWS - 2)), window.start.eq(0)]
        with m.If(wants & source.valid):
            m.d.sync += ended.eq(ended | source.p.last)

        header = {
            "command": [self.train.eq(beat[0]), self.rate.eq(Mux(beat[-1], FULL_RATE, beat[RATE_POSITION:]))],
            "sides": [window.last_col.eq(beat), window.last_row.eq(beat[16:])],
        } | {name: [getattr(window, name).eq(beat)] for name in PLACES}
        with m.FSM() as states:
            for name, following in zip(header, [*list(header)[1:], "pixels"], strict=True):
                with m.State(name):
                    m.d.comb += wants.eq(1)
                    m.d.sync += header[name]  # The last value to be loaded is the one that is taken.
                    with m.If(is_offered):
                        m.d.sync += window.start.eq(following == "pixels")
                        m.next = following
            with m.State("pixels"):
                m.d.comb += wants.eq(has_room)
                with m.If(has_room & is_offered):
                    m.d.sync += [word.eq(word + 1), self.wrong_length.eq(ended | ~source.p.last)]
                    with m.If(word == window.last_col[2:]):
                        m.d.sync += [word.eq(0), window.rows.eq(window.rows + 1)]
                        with m.If(window.rows == window.last_row):
                            m.next = "excess"
            with m.State("excess"):
                m.d.comb += wants.eq(1)
                with m.If(ended):
                    m.d.sync += self.has_ended.eq(1)
                with m.If(self.release):
                    m.d.sync += [ended.eq(0), self.has_ended.eq(0), window.rows.eq(0)]
                    m.next = "command"
        is_taken = has_room & is_offered & states.ongoing("pixels")
        emit(m, window.beats, is_taken, word=word, row=window.rows, pixels=beat)
        return m


class ReplySender(Component):
    """Sends one reply each time that `is_due` rises."""

    def __init__(self, design: PixelDesign) -> None:
        self.design = design
        flags = dict.fromkeys(("is_due", "wrong_length", "is_blank"), In(1))
        super().__init__(flags | {"reading": In(data.StructLayout(READING)), "out": Out(BEATS)})

    def elaborate(self, platform: None) -> Module:
        m, out, reading = Module(), self.out, self.reading
        status = Mux(self.wrong_length, WRONG_LENGTH, 0) | Mux(self.is_blank, BLANK, 0)
        status |= Const(self.design.size << CELLS_POSITION)
        words = Array([Cat(reading.across, reading.down), reading.peak, reading.psr, reading.apce, status])
        sending = Signal()
        was_due = Signal()
        is_loaded = sending & ~out.valid
        index = counter(m, "index", REPLY_BEATS, is_loaded)
        is_last = index == REPLY_BEATS - 1
        m.d.comb += out.payload.eq(held(m, "beat", Cat(words[index][:32], is_last), is_loaded))
        m.d.sync += [
            was_due.eq(self.is_due),
            sending.eq(self.is_due & ~was_due | sending & ~(is_loaded & is_last)),
            out.valid.eq(is_loaded | out.valid & ~out.ready),
        ]
        return m
