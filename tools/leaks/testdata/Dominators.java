import java.io.*;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.*;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Prints the instance counts and the immediate dominators that VisualVM's heap library finds in a dump. */
public class Dominators {
    static Object field(Object owner, String name) throws Exception {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    static Method method(Object owner, String name, int parameters) {
        Method method = Arrays.stream(owner.getClass().getDeclaredMethods())
            .filter(m -> m.getName().equals(name) && m.getParameterCount() == parameters).findFirst().get();
        method.setAccessible(true);
        return method;
    }

    public static void main(String[] args) throws Exception {
        PrintWriter out = new PrintWriter(System.out);
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        for (JavaClass c : heap.getAllClasses()) {
            out.println("count " + c.getJavaClassId() + " " + c.getInstancesCount());
        }
        heap.getBiggestObjectsByRetainedSize(1);
        Object tree = field(heap, "domTree"), entries = field(heap, "idToOffsetMap"); // the API has no dominators
        Method dominator = method(tree, "getIdomId", 2), entry = method(entries, "get", 1);
        for (Iterator<Instance> all = heap.getAllInstancesIterator(); all.hasNext(); ) {
            Instance instance = all.next();
            long id = instance.getInstanceId();
            if (instance.isGCRoot() || instance.getNearestGCRootPointer() != null) {
                out.println("dominator " + id + " " + (instance.isGCRoot() ? 0 : dominator.invoke(tree, id, entry.invoke(entries, id))));
            }
        }
        out.flush();
    }
}
