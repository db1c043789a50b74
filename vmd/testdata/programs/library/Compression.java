import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

/** Inflater, Deflater and the checksums, on arrays and on direct buffers. Compressed bytes may differ, so none is printed. */
public class Compression extends Steps {
    static final byte[] DATA = "a line of text, and a number: %d\n".repeat(3000).formatted(new Random(1).ints(3000).boxed().toArray()).getBytes();

    static ByteBuffer buffer(boolean direct, int size) { return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size); }

    public static void main(String[] args) throws Exception {
        for (int kind = 0; kind < 8; kind++) {
            boolean directIn = (kind & 1) != 0, directOut = (kind & 2) != 0, raw = (kind & 4) != 0;
            show("round trip " + kind, () -> roundTrip(directIn, directOut, raw));
        }
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(0x1ab);
            sum.update(DATA, 3, 70_000);
            sum.update(buffer(true, DATA.length).put(DATA).position(5));
            System.out.println(sum.getValue());
        }
        for (int level = -1; level <= 9; level++) {
            Deflater deflater = new Deflater(level);
            deflater.finish();
            byte[] out = new byte[20];
            deflater.deflate(out);
            System.out.println(out[0] + " " + out[1] + " " + deflater.finished());
        }
        for (String hex : List.of("7800", "789c06", "789c027effff", "789c63000000010002", "789c4b4c", "789c030000000001ffff")) {
            Inflater inflater = new Inflater();
            inflater.setInput(HexFormat.of().parseHex(hex));
            show(hex, () -> inflater.inflate(new byte[9]) + " " + inflater.getRemaining());
            show("after", () -> inflater.getBytesWritten() + " " + inflater.finished());
        }
        show("bad level", () -> new Deflater(10));
        show("early dictionary", () -> { new Inflater().setDictionary(DATA); return "set"; });
        Deflater deflater = new Deflater();
        deflater.setInput(DATA, 0, 10);
        show("new level", () -> { deflater.setLevel(1); return deflater.deflate(new byte[99]) + " " + deflater.needsInput(); });
        show("flush", () -> {
            byte[] out = new byte[99];
            int n = deflater.deflate(out, 0, 99, Deflater.SYNC_FLUSH);
            return HexFormat.of().formatHex(out, n - 4, n) + " " + deflater.deflate(out, 0, 99, Deflater.SYNC_FLUSH);
        });
        show("late dictionary", () -> { deflater.setDictionary(DATA); return "set"; });
    }

    static Object roundTrip(boolean directIn, boolean directOut, boolean raw) throws Exception {
        ByteBuffer data = buffer(directIn, DATA.length).put(DATA).flip(), packed = buffer(directOut, DATA.length), back = buffer(directIn, DATA.length);
        Deflater deflater = new Deflater(Deflater.BEST_SPEED, raw);
        deflater.setInput(DATA);
        deflater.deflate(new byte[10]);
        deflater.reset();
        deflater.setDictionary(data.slice(0, 500));
        deflater.setInput(data.limit(40_000));
        deflater.deflate(packed, Deflater.FULL_FLUSH);
        deflater.setStrategy(Deflater.HUFFMAN_ONLY);
        deflater.deflate(packed);
        data.limit(DATA.length);
        deflater.finish();
        while (!deflater.finished()) deflater.deflate(packed.limit(packed.position() + 100));

        Inflater inflater = new Inflater(raw);
        inflater.setInput(packed.limit(packed.position() + 7).rewind());
        String asked = raw ? "" : inflater.inflate(back) + " " + inflater.needsDictionary() + " " + inflater.getAdler();
        inflater.setDictionary(data.slice(0, 500));
        while (!inflater.finished()) inflater.inflate(back.limit(Math.min(DATA.length, back.position() + 999)));
        var result = List.of(asked, back.flip().equals(data.rewind()), inflater.getRemaining(), raw || inflater.getAdler() == deflater.getAdler(),
            deflater.getAdler(), inflater.getBytesRead() == deflater.getBytesWritten());
        inflater.end();
        deflater.end();
        return result;
    }
}
