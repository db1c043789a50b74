import static helpers.Printing.*;

import java.util.*;

/** What the programs that compare the texts of linkage errors share. */
public class Linking extends Assembling {
    static final String O = "java/lang/Object";
    static final int FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11;
    static final int GETSTATIC = 0xb2, PUTSTATIC = 0xb3, GETFIELD = 0xb4, VIRTUAL = 0xb6, SPECIAL = 0xb7, STATIC = 0xb8, INTERFACE = 0xb9;
    static final int PUBLIC = 1, PRIVATE = 2, PROTECTED = 4, PUBLIC_STATIC = 9, FINAL = 0x10, ABSTRACT = 0x401;

    /** Defines its own classes before it asks its parent, and notes what it is asked for. */
    static class Plugin extends ClassLoader {
        final Map<String, byte[]> own = new HashMap<>();
        final List<String> asked = new ArrayList<>();
        Plugin(String name, ClassLoader parent, Asm... all) {
            super(name, parent);
            for (Asm a : all) own.put(a.name.replace('/', '.'), a.bytes());
        }
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
        @Override protected Class<?> loadClass(String name, boolean link) throws ClassNotFoundException {
            if (!name.startsWith("java.")) asked.add(name);
            if (!own.containsKey(name)) return super.loadClass(name, link);
            return findLoadedClass(name) != null ? findLoadedClass(name) : define(name, own.get(name));
        }
        Plugin with(String name) throws Exception { loadClass(name); return this; }
        Class<?> link(String name) throws Exception { return Class.forName(name, true, this); }
        Object run(String name) throws Throwable {
            try { return link(name).getMethod("run").invoke(null); } catch (java.lang.reflect.InvocationTargetException e) { throw e.getCause(); }
        }
    }
    static Plugin plugin(Asm... all) { return new Plugin("plugin", null, all); }
    static Asm type(String name, String parent, String... interfaces) { return new Asm(name, parent, interfaces).version(55).init(); }
    static Asm type(String name) { return type(name, O); }
    static Asm face(String name, String... interfaces) { return new Asm(name, O, interfaces).version(55).access(0x601); }
    static byte[] returning(int value) { return Asm.b(0x10, value, 0xac); }
    static byte[] make(Asm in, String name) { return Asm.b(0xbb, in.cls(name), 0x59, SPECIAL, in.ref(METHOD, name, "<init>", "()V")); }

    /** Gives a class a run() of one instruction, on a new instance of the receiver class if there is one. */
    static Asm running(Asm a, int opcode, int tag, String owner, String name, String descriptor, String receiver) {
        byte[] before = receiver != null ? make(a, receiver) : opcode == PUTSTATIC ? Asm.b(0x03, 0x03) : Asm.b();
        byte[] after = Asm.b(opcode == INTERFACE ? Asm.b(1, 0) : Asm.b(), descriptor.endsWith("I") ? Asm.b() : Asm.b(0x03), 0xac);
        return a.method(PUBLIC_STATIC, "run", "()I", before, opcode, a.ref(tag, owner, name, descriptor), after);
    }

    /** Prints the result, or the texts of the exception and its causes without their identity hashes. */
    static void show(String label, Act act) {
        String text;
        try { text = "= " + act.run(); } catch (Throwable e) {
            for (text = "! " + e; (e = e.getCause()) != null; ) text += " < " + e;
        }
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            plain.append(text.charAt(i));
            if (text.startsWith(" @", i - 1)) while (i + 1 < text.length() && Character.isLetterOrDigit(text.charAt(i + 1))) i++;
        }
        p(label, plain);
    }
}
