import java.io.File;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Prints what VisualVM's heap library finds in a dump. */
public class Read {
    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        for (Object each : heap.getAllClasses()) {
            JavaClass c = (JavaClass) each;
            System.out.println("class " + c.getName() + " " + c.getInstancesCount());
        }
        for (Object root : heap.getGCRoots()) {
            if (root instanceof ThreadObjectGCRoot thread) {
                System.out.println("thread " + java.util.Arrays.toString(thread.getStackTrace()));
            } else if (root instanceof JavaFrameGCRoot local) {
                StackTraceElement frame = local.getThreadGCRoot().getStackTrace()[local.getFrameNumber()];
                System.out.println("local " + local.getInstance().getJavaClass().getName() + " in " + frame.getMethodName());
            }
        }
        System.out.println("property " + heap.getSystemProperties().getProperty("sun.java.command"));
    }
}
