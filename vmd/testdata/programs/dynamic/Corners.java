// What the VM says in the corners of defining, finding and describing classes.

import static helpers.Printing.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

public class Corners extends Assembling {
    static class Member {}

    static byte[] bytesOf(Class<?> c) throws Exception { return ClassLoader.getSystemResourceAsStream(c.getName() + ".class").readAllBytes(); }

    static Object failure(Act act) {
        try { return act.run(); } catch (Throwable e) { return e.getCause() == null ? e : e.getCause(); }
    }

    public static void main(String[] args) throws Throwable {
        p(failure(() -> new Loader().define("a.B", bytesOf(Member.class))));
        p(failure(() -> new Loader().define(null, bytesOf(Member.class)).getDeclaringClass()));
        p(failure(() -> MethodHandles.lookup().findGetter(Corners.class, "absent", String[].class)));
        p(Member.class.getProtectionDomain().getCodeSource() == null, Member[].class.getProtectionDomain().getCodeSource() == null);
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        p(failure(() -> ((sun.misc.Unsafe) field.get(null)).allocateInstance(Class.class)));

        Thread parked = new Thread(() -> { for (;;) LockSupport.park(); });
        parked.setDaemon(true);
        parked.start();
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        for (var trace : List.of(parked.getStackTrace(), Thread.getAllStackTraces().get(parked)))
            p(Arrays.stream(trace).map(StackTraceElement::getMethodName).toList());
    }
}
