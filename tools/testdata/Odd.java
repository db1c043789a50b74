/** Has a busy thread whose name would take over a terminal. */
public class Odd {
    static volatile long turns;

    public static void main(String[] args) throws Exception {
        Thread busy = new Thread(() -> {
            while (true) {
                for (int i = 0; i < 1_000_000; i++) turns++;
                java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
            }
        }, "\u001b]2;owned\u0007[red]\u6f22\u5b57");
        busy.setDaemon(true);
        busy.start();
        System.gc();
        System.out.println("ready");
        while (System.in.read() >= 0) {}
    }
}
