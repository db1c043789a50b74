import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Has VisualVM's heap library compute retained sizes. It reuses FILE.hwcache, so remove that first. Usage: Retained FILE */
public class Retained {
    public static void main(String[] args) throws Exception {
        for (Instance biggest : HeapFactory.createHeap(new File(args[0])).getBiggestObjectsByRetainedSize(3)) {
            System.out.println(biggest.getJavaClass().getName() + " " + biggest.getRetainedSize());
        }
    }
}
