import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;

/** An exception in an upcall ends the process. With an argument, it is on a thread of C's. */
public class Throwing {
    public static void main(String[] args) throws Throwable {
        MemorySegment back = C.callback(Arena.global(), x -> {
            throw new IllegalStateException("in an upcall");
        });
        try {
            if (args.length == 0) C.call(back, 1);
            else C.function("on_threads", FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT)).invoke(back, 1);
        } finally {
            System.out.println("not reached");
        }
    }
}
