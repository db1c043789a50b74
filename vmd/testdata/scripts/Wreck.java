import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Damages the VM from within, in the way that its argument names, beside a thread that sleeps. */
public class Wreck {
    Wreck next = this;
    int number;

    static int follow(Wreck w) {
        return w.next == null ? 0 : w.next.number; // or the fault would pass for a null check, and be interpreted
    }

    static void doze() {
        try {
            Thread.sleep(60_000);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread bystander = new Thread(Wreck::doze, "bystander ☕");
        bystander.setDaemon(true);
        bystander.start();
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        Wreck wreck = new Wreck();
        Wreck last = new Wreck();
        last.next = null;
        for (int i = 0; i < 100_000; i++) follow(i % 2 == 0 ? wreck : last);
        String socket = "/tmp/.java_pid" + ProcessHandle.current().pid();
        while (bystander.getState() != Thread.State.TIMED_WAITING || !new java.io.File(socket).exists()) Thread.sleep(10);
        Thread.sleep(100); // for the counters' file
        System.out.println(ProcessHandle.current().pid());

        int intoTheNullGuard = 8;
        long next = unsafe.objectFieldOffset(Wreck.class.getDeclaredField("next"));
        switch (args[0]) {
            case "follow" -> {
                unsafe.putInt(wreck, next, intoTheNullGuard);
                follow(wreck);
            }
            case "collect" -> {
                Object[] victims = new Object[10_000];
                for (int i = 0; i < victims.length; i++) unsafe.putInt(victims[i] = new Object(), 8L, 0x4409_0000); // the class
                System.gc();
                System.out.println(victims.length);
            }
            default -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                new ProcessBuilder("sh", "-c", "kill -" + args[0] + " $PPID").start();
                doze();
            }
        }
        System.out.println("survived " + wreck.hashCode());
    }
}
