import java.io.RandomAccessFile;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.function.LongConsumer;
import sun.misc.Unsafe;

/** Hot code updates memory that it may read but not write. */
public class ReadOnly {
    static Unsafe unsafe;

    static void swap(long address) { unsafe.compareAndSwapInt(null, address, 0, 0); }
    static void add(long address) { unsafe.getAndAddLong(null, address, 0); }
    static void put(long address) { unsafe.putInt(address, 0); }

    public static void main(String[] args) throws Exception {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            file.setLength(8);
            Buffer mapped = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, 8);
            long readOnly = unsafe.getLong(mapped, unsafe.objectFieldOffset(Buffer.class.getDeclaredField("address")));
            long writable = unsafe.allocateMemory(8);
            unsafe.putLong(writable, 0);
            for (LongConsumer update : List.<LongConsumer>of(ReadOnly::swap, ReadOnly::add, ReadOnly::put)) {
                for (int i = 0; i < 50_000; i++) update.accept(writable);
                try {
                    update.accept(readOnly);
                } catch (InternalError e) {
                    System.out.println("InternalError");
                }
            }
            Reference.reachabilityFence(mapped);
        }
    }
}
