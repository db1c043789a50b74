// flags: -Xmx256m
// Natives that work through long inputs in pieces give the right results, while collections move their arrays.
import java.nio.*;
import java.util.*;
import java.util.zip.*;

public class LongCalls {
    static final int SIZE = 9_000_008;
    static volatile boolean done;

    static ByteBuffer buffer(boolean direct, int size) {
        return direct ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    }

    static long sum(Checksum checksum, ByteBuffer data) {
        checksum.update(data.duplicate());
        return checksum.getValue();
    }

    static void zip(byte[] data, boolean direct) throws DataFormatException {
        ByteBuffer plain = buffer(direct, SIZE).put(data).flip().position(3), packed = buffer(!direct, SIZE);
        System.out.println(sum(new CRC32(), plain) + " " + sum(new CRC32C(), plain) + " " + sum(new Adler32(), plain));
        Deflater deflater = new Deflater(1);
        deflater.setDictionary(plain.duplicate());
        deflater.setInput(plain.duplicate().limit(SIZE / 2));
        deflater.deflate(packed, Deflater.SYNC_FLUSH);
        System.out.println("one call took all: " + deflater.needsInput());
        deflater.setInput(plain.duplicate().position(SIZE / 2));
        deflater.setLevel(2);
        deflater.finish();
        while (!deflater.finished()) deflater.deflate(packed);

        Inflater inflater = new Inflater();
        ByteBuffer unpacked = buffer(direct, SIZE);
        inflater.setInput(packed.limit(packed.position() + 5).position(0));
        System.out.println(inflater.inflate(unpacked) + " " + inflater.needsDictionary());
        inflater.setDictionary(plain.duplicate());
        System.out.println(inflater.inflate(unpacked) + " " + inflater.finished() + " " + inflater.getRemaining());
        System.out.println(unpacked.flip().equals(plain));
    }

    static void copy(byte[] data, boolean direct) {
        ByteBuffer bytes = buffer(direct, SIZE).put(data).flip();
        bytes.put(5, bytes, 0, SIZE - 5).put(0, bytes, 11, SIZE - 11);
        int[] swapped = new int[SIZE / 4];
        bytes.asIntBuffer().get(swapped);
        System.arraycopy(swapped, 0, swapped, 7, swapped.length - 7);
        System.arraycopy(swapped, 3, swapped, 0, swapped.length - 3);
        System.out.println(sum(new CRC32(), bytes) + " " + Arrays.hashCode(swapped.clone()));
    }

    static void copyReferences() {
        Object[] numbers = new Object[1_200_000];
        Arrays.setAll(numbers, i -> i % 127);
        System.arraycopy(numbers, 0, numbers, 1, numbers.length - 1);
        Integer[] checked = new Integer[numbers.length];
        System.arraycopy(numbers.clone(), 2, checked, 0, numbers.length - 2);
        System.out.println(Arrays.hashCode(checked));
    }

    public static void main(String[] args) throws Exception {
        Thread collector = new Thread(() -> {
            while (!done) {
                System.gc();
                java.util.concurrent.locks.LockSupport.parkNanos(30_000_000);
            }
        });
        collector.setDaemon(true);
        collector.start();
        byte[] data = new byte[SIZE];
        for (int i = 0; i < SIZE; i += 5) data[i] = (byte) (i * i >> 13);
        for (boolean direct : new boolean[] {false, true}) {
            zip(data, direct);
            copy(data, direct);
        }
        copyReferences();
        done = true;
    }
}
