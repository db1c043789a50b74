import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Prints the bytes that a hot call allocates. */
public class Allocating {
    record Point(long x, long y) {}

    static long length(int i) {
        Point p = new Point(i, 2);
        synchronized (p) {
            return p.x + p.y;
        }
    }

    public static void main(String[] args) {
        ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long sum = 0, before = bean.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1_000_000; i++) sum += length(i);
        System.out.println(sum + " " + (bean.getCurrentThreadAllocatedBytes() - before) / 1_000_000);
    }
}
