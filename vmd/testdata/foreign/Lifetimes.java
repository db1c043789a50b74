import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;

/** Threads, arenas and libraries around calls. */
public class Lifetimes {
    public static void main(String[] args) throws Throwable {
        threadsOfC();
        nested();
        sharedArena();
        virtualThread();
        freedUpcall();
        lookups();
    }

    static void threadsOfC() throws Throwable {
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        MemorySegment back = C.callback(Arena.global(), x -> {
            seen.add(Thread.currentThread());
            System.gc();
            return x + 10;
        });
        System.out.println("sum " + C.function("on_threads", FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT)).invoke(back, 3));
        for (Thread t : seen) {
            System.out.println(t.getName().replaceAll("\\d+", "N") + ": daemon " + t.isDaemon() + ", alive " + t.isAlive());
        }
    }

    static void nested() throws Throwable {
        MemorySegment[] self = new MemorySegment[1];
        self[0] = C.callback(Arena.global(), depth -> {
            if (depth > 0) return depth + C.call(self[0], depth - 1);
            System.gc();
            StackTraceElement[] trace = new Throwable().getStackTrace();
            System.out.println(trace.length + " frames, from " + trace[1] + " to " + trace[trace.length - 1]);
            return 0;
        });
        System.out.println("nested " + C.call(self[0], 50));
    }

    static void sharedArena() throws Throwable {
        MethodHandle hold = C.function("hold", FunctionDescriptor.ofVoid(ADDRESS));
        Arena arena = Arena.ofShared();
        MemorySegment state = arena.allocate(JAVA_INT);
        Thread holder = Thread.ofPlatform().start(() -> {
            try {
                hold.invokeExact(state);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
        while (state.get(JAVA_INT, 0) == 0) Thread.sleep(1);
        System.gc(); // does not wait for C
        System.out.println("in C: " + holder.getState());
        try {
            arena.close();
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
        state.set(JAVA_INT, 0, 2);
        holder.join();
        arena.close();
        System.out.println("alive " + arena.scope().isAlive());
    }

    static void virtualThread() throws Throwable {
        MemorySegment back = C.callback(Arena.global(), x -> {
            String before = Thread.currentThread().toString(); // names the carrier
            try {
                for (int i = 0; i < 5; i++) Thread.sleep(1);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("virtual " + Thread.currentThread().isVirtual() + ", pinned " + before.equals(Thread.currentThread().toString()));
            return x + 1;
        });
        Thread.ofVirtual().start(() -> {
            int first = C.call(back, 1);
            Thread.yield();
            System.out.println(C.call(back, first));
        }).join();
    }

    static WeakReference<Object> callOnce(Arena arena, int addend) throws Throwable {
        IntUnaryOperator body = x -> x + addend;
        MemorySegment back = C.callback(arena, body);
        WeakReference<Object> weak = new WeakReference<>(body);
        body = null;
        System.gc();
        System.out.println("kept by its arena " + C.call(back, 1));
        return weak;
    }

    static void freedUpcall() throws Throwable {
        Arena arena = Arena.ofConfined();
        WeakReference<Object> body = callOnce(arena, 5);
        arena.close();
        for (int i = 0; i < 10 && body.get() != null; i++) System.gc();
        System.out.println("freed with it " + (body.get() == null));
    }

    static void lookups() throws Throwable {
        SymbolLookup standard = C.LINKER.defaultLookup();
        MethodHandle cos = C.LINKER.downcallHandle(standard.find("cos").orElseThrow(), FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE));
        System.out.println("default " + cos.invoke(0.0) + " " + standard.find("increment") + " " + standard.find("a\0b"));

        System.out.println("loader before " + SymbolLookup.loaderLookup().find("increment"));
        System.load(C.FILE.toString());
        System.out.println("loader after " + SymbolLookup.loaderLookup().find("increment").equals(C.SAMPLE.find("increment")));

        Path copy = Files.copy(C.FILE, Path.of("libcopy.so"), StandardCopyOption.REPLACE_EXISTING);
        MethodHandle increment;
        try (Arena arena = Arena.ofConfined()) {
            increment = C.LINKER.downcallHandle(SymbolLookup.libraryLookup(copy, arena).find("increment").orElseThrow(), C.UNARY);
            System.out.println("library " + increment.invoke(1) + ", mapped " + isMapped(copy));
        }
        System.out.println("mapped " + isMapped(copy));
        try {
            increment.invoke(1);
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
        try {
            SymbolLookup.libraryLookup("libabsent.so", Arena.global());
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
    }

    static boolean isMapped(Path library) throws Exception {
        return Files.readString(Path.of("/proc/self/maps")).contains(library.toString());
    }
}
