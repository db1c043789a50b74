import java.io.*;
import java.util.*;

/** What the programs that write their own class files share. */
public class Assembling {
    /** A minimal class-file writer. In code, an Integer is one byte, a Character two, a Long four. */
    static class Asm {
        final ByteArrayOutputStream pool = new ByteArrayOutputStream(), fields = new ByteArrayOutputStream(), methods = new ByteArrayOutputStream();
        final String name, parent; final String[] interfaces;
        int version = 49, access = 0x21, entries = 1, fieldCount, methodCount, maxStack = 8, maxLocals = 8;
        byte[] handlers = {}, frames; byte[][] attributes = {};
        Asm(String name) { this(name, "java/lang/Object"); }
        Asm(String name, String parent, String... interfaces) { this.name = name; this.parent = parent; this.interfaces = interfaces; }
        static byte[] b(Object... parts) {
            var out = new ByteArrayOutputStream();
            for (Object o : parts) {
                if (o instanceof byte[] x) out.writeBytes(x);
                else if (o instanceof Character c) { out.write(c >> 8); out.write(c); }
                else if (o instanceof Long l) for (int s = 24; s >= 0; s -= 8) out.write((int) (l >> s));
                else out.write((Integer) o);
            }
            return out.toByteArray();
        }
        char entry(Object... parts) { pool.writeBytes(b(parts)); return (char) entries++; }
        char utf(String s) { return entry(1, (char) s.length(), s.getBytes()); }
        char cls(String s) { return entry(7, utf(s)); }
        char str(String s) { return entry(8, utf(s)); }
        /** Tag 9 is a field, 10 a method, 11 an interface method. */
        char ref(int tag, String owner, String n, String type) { return entry(tag, cls(owner), entry(12, utf(n), utf(type))); }
        byte[] attr(String n, Object... parts) { byte[] body = b(parts); return b(utf(n), (long) body.length, body); }
        Asm version(int v) { version = v; return this; }
        Asm access(int a) { access = a; return this; }
        Asm field(int acc, String n, String type) { fields.writeBytes(b((char) acc, utf(n), utf(type), '\0')); fieldCount++; return this; }
        Asm method(int acc, String n, String type, Object... parts) {
            byte[] code = b(parts), extra = frames == null ? b('\0') : b('\1', attr("StackMapTable", frames));
            methods.writeBytes(b((char) acc, utf(n), utf(type), code.length == 0 ? b('\0') : b('\1',
                attr("Code", (char) maxStack, (char) maxLocals, (long) code.length, code, (char) (handlers.length / 8), handlers, extra))));
            methodCount++; handlers = b(); frames = null;
            return this;
        }
        Asm init() { return method(1, "<init>", "()V", 0x2a, 0xb7, ref(10, parent, "<init>", "()V"), 0xb1); }
        byte[] bytes() {
            byte[] head = b((char) access, cls(name), cls(parent), (char) interfaces.length);
            for (String i : interfaces) head = b(head, cls(i));
            return b(0xCAFEBABEL, '\0', (char) version, (char) entries, pool.toByteArray(), head, (char) fieldCount, fields.toByteArray(),
                (char) methodCount, methods.toByteArray(), (char) attributes.length, b((Object[]) attributes));
        }
    }
    /** Defines the given classes on demand. */
    static class Loader extends ClassLoader {
        final Map<String, byte[]> known = new HashMap<>();
        Loader(Asm... all) { for (Asm a : all) known.put(a.name.replace('/', '.'), a.bytes()); }
        Class<?> define(String n, byte[] x) { return defineClass(n, x, 0, x.length); }
        @Override protected Class<?> findClass(String n) throws ClassNotFoundException {
            if (!known.containsKey(n)) throw new ClassNotFoundException(n);
            return define(n, known.get(n));
        }
        Object call(String c, String method, Object... args) throws Throwable {
            for (var m : Class.forName(c, true, this).getDeclaredMethods()) if (m.getName().equals(method))
                try { return m.invoke(null, args); } catch (java.lang.reflect.InvocationTargetException e) { throw e.getCause(); }
            throw new NoSuchMethodException(method);
        }
    }
}
