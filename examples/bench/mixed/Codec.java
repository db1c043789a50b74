// A binary protocol: heap and direct byte buffers, variable-length integers, views and Base64.
// args: 4000
import java.nio.*;
import java.util.*;

public class Codec {
    static void write(ByteBuffer out, long seed) {
        out.clear();
        while (out.remaining() > 32) {
            seed = seed * 6364136223846793005L + 1442695040888963407L;
            long v = seed >>> (seed & 63);
            for (; v > 127 || v < 0; v >>>= 7) out.put((byte) (v | 128));
            out.put((byte) v).putInt((int) (seed >> 8)).putDouble(seed).putShort((short) seed);
        }
        out.flip();
    }

    static long read(ByteBuffer in) {
        long hash = 0;
        while (in.hasRemaining()) {
            long v = 0;
            for (int shift = 0, b = -1; b < 0; shift += 7) v |= (long) ((b = in.get()) & 127) << shift;
            hash = hash * 31 + v + in.getInt() + (long) in.getDouble() + in.getShort();
        }
        return hash;
    }

    public static void main(String[] args) {
        ByteBuffer heap = ByteBuffer.allocate(16384), direct = ByteBuffer.allocateDirect(16384).order(ByteOrder.LITTLE_ENDIAN);
        long sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            write(heap, round);
            write(direct, -round);
            sum = sum * 31 + read(heap) + read(direct);
            sum += Arrays.hashCode(Base64.getDecoder().decode(Base64.getEncoder().encode(heap.array())));
        }
        System.out.println("checksum " + sum);
    }
}
