import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Accesses through Unsafe, with results used and unused, mixed with plain accesses to the same places. */
public class CompiledAtomics {
    static final VarHandle INT, FLAG, SMALL, REAL, NEXT;
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            INT = lookup.findVarHandle(CompiledAtomics.class, "number", int.class);
            FLAG = lookup.findVarHandle(CompiledAtomics.class, "flag", boolean.class);
            SMALL = lookup.findVarHandle(CompiledAtomics.class, "small", short.class);
            REAL = lookup.findVarHandle(CompiledAtomics.class, "real", float.class);
            NEXT = lookup.findVarHandle(CompiledAtomics.class, "next", Object.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    int number;
    boolean flag;
    short small;
    float real;
    Object next;

    static long fields(CompiledAtomics o, int i) {
        o.number = i;
        INT.getAndAdd(o, -3);
        INT.compareAndSet(o, i - 3, -i);
        long sum = o.number + (int) INT.getAndAdd(o, i) + (int) INT.compareAndExchange(o, 0, 5) + o.number;
        FLAG.setRelease(o, i % 3 == 0);
        SMALL.getAndAdd(o, (short) i);
        REAL.setVolatile(o, -1.5f);
        sum += (o.flag ? 1 : 0) + (short) SMALL.getOpaque(o) + (long) ((float) REAL.getAndAdd(o, (float) i) + o.real);
        Object old = o.next;
        NEXT.compareAndSet(o, old, new int[] {i});
        return sum + ((int[]) o.next)[0] + (NEXT.compareAndSet(o, old, null) ? 1 : 0);
    }

    static long buffer(ByteBuffer b, int i) {
        b.putLong(i & 15, i * 0x1234_5678_9ABL).putChar(17, (char) -i).putDouble(24, -0.0).put(3, (byte) -1).putShort(33, (short) 0x8001);
        return b.getInt(i & 7) + b.getShort(17) + b.getChar(33) + b.get(3) + b.getLong(24) + Float.floatToIntBits(b.getFloat(5));
    }

    public static void main(String[] args) {
        CompiledAtomics shared = new CompiledAtomics();
        ByteBuffer[] buffers = {ByteBuffer.allocate(40), ByteBuffer.allocateDirect(40).order(ByteOrder.LITTLE_ENDIAN)};
        AtomicIntegerArray counts = new AtomicIntegerArray(8);
        AtomicReference<Integer> boxed = new AtomicReference<>(0);
        byte[] bytes = new byte[24];
        Object[] objects = new Object[4];
        long sum = 0;
        for (int i = 0; i < 60_000; i++) {
            AtomicLong local = new AtomicLong(i);
            local.incrementAndGet();
            sum = 31 * sum + fields(shared, i) + fields(new CompiledAtomics(), -i) + buffer(buffers[i & 1], i) + local.get();
            LONGS.set(bytes, i & 15, sum);
            OBJECTS.setVolatile(objects, i & 3, "n" + (i & 7));
            sum += bytes[9] + counts.addAndGet(i & 7, -i) + boxed.updateAndGet(n -> n + 1) + objects[i & 3].hashCode();
        }
        System.out.println(sum);
    }
}
