// Atomic operations on a direct buffer, whose base is null.
import java.lang.invoke.*;
import java.nio.*;

public class OffHeapAtomics {
    static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    static long bump(ByteBuffer buffer, int i) {
        long before = (long) LONGS.getAndAdd(buffer, 8, (long) i);
        return before + (INTS.compareAndSet(buffer, 0, i / 2, i / 2 + 1) ? 1 : 0);
    }

    public static void main(String[] args) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(16);
        long sum = 0;
        for (int i = 0; i < 300_000; i++) sum = sum * 31 + bump(buffer, i);
        System.out.println(sum + " " + buffer.getInt(0) + " " + buffer.getLong(8));
    }
}
