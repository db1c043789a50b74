import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.Arrays;

/** Critical calls write into the heap, while another thread has objects moved. It needs 22. */
public class Critical {
    static final FunctionDescriptor TYPE = FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_INT);
    static final MethodHandle FILL = C.function("fill", TYPE, Linker.Option.critical(true), Linker.Option.captureCallState("errno"));
    static volatile Object garbage;

    public static void main(String[] args) throws Throwable {
        System.out.println(C.function("increment", C.UNARY, Linker.Option.critical(false)).invoke(1));
        int[] errno = new int[1];
        MemorySegment state = MemorySegment.ofArray(errno), outside = Arena.global().allocate(4);
        FILL.invoke(state, outside.asSlice(1), 2L, 7);
        System.out.println(Arrays.toString(outside.toArray(JAVA_BYTE)) + " " + errno[0]);

        Thread.ofPlatform().daemon().start(() -> {
            while (true) garbage = new byte[1 << 16];
        });
        long sum = 0;
        for (int i = 0; i < 10_000; i++) {
            byte[] bytes = new byte[4096];
            sum += (long) FILL.invokeExact(state, MemorySegment.ofArray(bytes).asSlice(1), 4094L, i % 100);
            sum = 31 * sum + bytes[0] + bytes[1] + bytes[4094] + bytes[4095] + errno[0];
        }
        System.out.println(sum);
    }
}
