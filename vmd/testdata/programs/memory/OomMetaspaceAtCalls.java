// flags: -Xmx128m -XX:MaxMetaspaceSize=16m
// What the VM makes for classes that are already loaded stays within the limit, or ends in OutOfMemoryError.
import java.io.*;
import java.lang.management.*;
import java.lang.reflect.*;
import java.util.*;

public class OomMetaspaceAtCalls extends ClassLoader {
    /** A class whose method {@code static int run(int)} negates its argument so many times. */
    static byte[] negating(int times) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(52);
        out.writeShort(8);
        for (String text : new String[] {"Negating", "java/lang/Object", "run", "(I)I", "Code"}) {
            out.writeByte(1);
            out.writeUTF(text);
        }
        out.write(new byte[] {7, 0, 1, 7, 0, 2});
        for (int value : new int[] {0x21, 6, 7, 0, 0, 1, 9, 3, 4, 1, 5}) out.writeShort(value);
        for (int value : new int[] {times + 14, 0x10001, times + 2}) out.writeInt(value);
        out.writeByte(0x1A); // iload_0
        for (int i = 0; i < times; i++) out.writeByte(0x74); // ineg
        out.writeByte(0xAC); // ireturn
        out.write(new byte[6]);
        return bytes.toByteArray();
    }

    static Class<?> define(byte[] bytes) {
        return new OomMetaspaceAtCalls().defineClass("Negating", bytes, 0, bytes.length);
    }

    static void call(Class<?> c) throws Throwable {
        try {
            if (!c.getMethod("run", int.class).invoke(null, 7).equals(7)) throw new AssertionError();
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    static void deepen(Class<?> c) {
        for (int i = 0; i < 250; i++) c = Array.newInstance(c, 0).getClass();
    }

    public static void main(String[] args) throws Throwable {
        MemoryPoolMXBean pool = null;
        for (MemoryPoolMXBean each : ManagementFactory.getMemoryPoolMXBeans()) {
            if (each.getName().equals("Metaspace")) pool = each;
        }
        for (boolean calls : new boolean[] {true, false}) {
            byte[] bytes = negating(calls ? 20_000 : 2);
            call(define(bytes));
            pool.getUsage();
            List<Class<?>> kept = new ArrayList<>();
            while (kept.size() < 200) kept.add(define(bytes));
            try {
                for (Class<?> c : kept) {
                    if (calls) call(c);
                    else deepen(c);
                }
            } catch (OutOfMemoryError e) {
                if (!e.getMessage().equals("Metaspace")) throw e;
            }
            boolean within = pool.getUsage().getUsed() <= 16 << 20;
            kept.clear();
            for (int i = 0; i < 100; i++) call(define(bytes));
            System.out.print("within the limit, and classes run afterwards: ");
            System.out.println(within);
        }
    }
}
