import java.util.ArrayList;
import java.util.List;

/** Makes 32 MB of garbage and collects; or with "keep", fills the heap twice. */
public class Churn {
    static Object sink;

    public static void main(String[] args) {
        for (int i = 0; i < 2 * args.length; i++) {
            try {
                for (List<byte[]> kept = new ArrayList<>(); ; ) kept.add(new byte[1 << 16]);
            } catch (OutOfMemoryError e) {
                System.out.println("caught");
            }
        }
        for (int i = 0; i < 512; i++) sink = new byte[1 << 16];
        System.gc();
    }
}
