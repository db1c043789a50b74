import java.lang.management.ManagementFactory;

/** Idles for JMX clients. Its input switches the verbose logs: v for on, q for off. */
public class Managed {
    static class Shown {}
    static class NotShown {}

    public static synchronized void main(String[] args) throws Exception {
        System.out.println("ready");
        for (int order; (order = System.in.read()) >= 0; System.out.println("done")) {
            boolean on = order == 'v';
            ManagementFactory.getMemoryMXBean().setVerbose(on);
            ManagementFactory.getClassLoadingMXBean().setVerbose(on);
            Object loaded = on ? new Shown() : new NotShown();
            System.gc();
            System.out.println(ManagementFactory.getMemoryMXBean().isVerbose() + " " + ManagementFactory.getClassLoadingMXBean().isVerbose());
        }
    }
}
