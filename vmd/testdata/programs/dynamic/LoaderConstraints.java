// Where two loaders must agree on a class and where they need not, and what the error says.

import java.lang.invoke.*;
import java.util.*;

public class LoaderConstraints extends Linking {
    static final String MAKE = "()Ld/Box;";
    static Asm making(Asm a, int access) { return access == ABSTRACT ? a.method(access, "make", MAKE) : a.method(access, "make", MAKE, 0x01, 0xb0); }

    static final Map<String, byte[]> library = plugin(type("d/Box"),
        making(type("l/Base"), PUBLIC).field(PUBLIC_STATIC, "box", "Ld/Box;").field(PUBLIC_STATIC, "boxes", "[Ld/Box;").method(PUBLIC_STATIC, "all", "()[[Ld/Box;", 0x01, 0xb0),
        type("l/Sub", "l/Base"), making(type("l/Local"), 0), making(type("l/Private"), PRIVATE), making(type("l/Abs").access(0x421), ABSTRACT),
        making(face("l/Wants"), ABSTRACT), making(face("l/Gives"), PUBLIC), making(face("l/GivesToo"), PUBLIC), making(face("l/Undoes", "l/Gives"), ABSTRACT),
        type("l/Wanting", O, "l/Wants").access(0x421), type("l/Given", O, "l/Gives")).own;

    /** Returns a loader whose parent has loaded a Box, and which has one of its own to load. */
    static Plugin child(Asm... all) throws Exception {
        Plugin parent = new Plugin("library", null), child = new Plugin("plugin", parent, all);
        parent.own.putAll(library);
        parent.loadClass("d.Box");
        child.own.putAll(plugin(type("d/Box"), making(face("c/Wants"), ABSTRACT), making(face("c/Gives"), PUBLIC), making(face("c/Refines", "l/Gives"), PUBLIC),
            making(face("c/Undoes", "l/Gives"), ABSTRACT), making(type("c/Middle", "l/Local"), 0), type("c/Between", "l/Base")).own);
        return child;
    }
    static void link(String label, Asm a) {
        show(label, () -> child(a).with("d.Box").link("c.T"));
        show(label + ", then load", () -> child(a).link("c.T").getClassLoader().loadClass("d.Box"));
    }
    static void use(int opcode, int tag, String owner, String name, String descriptor, String receiver) {
        show("use " + name, () -> child(running(type("c/T"), opcode, tag, owner, name, descriptor, receiver)).with("d.Box").run("c.T"));
    }

    public static void main(String[] args) throws Throwable {
        for (String parent : List.of("l/Sub", "c/Between", "l/Local", "l/Private", "l/Abs", "l/Wanting", "l/Given")) link("overrides " + parent, making(type("c/T", parent), PUBLIC));
        link("abstract again", making(type("c/T", "l/Base").access(0x421), ABSTRACT));
        link("implements", making(type("c/T", O, "l/Wants"), PUBLIC));
        link("implements, abstractly", making(type("c/T", O, "l/Wants").access(0x421), ABSTRACT));
        link("implements, not publicly", making(type("c/T", O, "l/Wants"), 0));
        link("interface", making(face("c/T", "l/Wants"), PUBLIC));
        for (String parent : List.of("l/Base", "l/Abs", "l/Local", "l/Given")) link("inherits from " + parent, type("c/T", parent, "c/Wants"));
        link("default for a parent", type("c/T", "l/Wanting", "c/Gives"));
        link("default refined", type("c/T", "l/Given", "c/Refines"));
        link("default undone", type("c/T", "l/Given", "c/Undoes"));
        for (String[] pair : new String[][] {{"c/Wants", "l/Gives"}, {"l/Wants", "c/Gives"}, {"l/Wants", "c/Wants"}, {"l/Gives", "c/Gives"}, {"l/Undoes", "c/Wants"}}) {
            link(pair[0] + " and " + pair[1], type("c/T", O, pair));
        }

        use(GETSTATIC, FIELD, "l/Sub", "box", "Ld/Box;", null);
        use(GETSTATIC, FIELD, "l/Sub", "boxes", "[Ld/Box;", null);
        use(STATIC, METHOD, "l/Sub", "all", "()[[Ld/Box;", null);
        use(VIRTUAL, METHOD, "l/Sub", "make", MAKE, "l/Sub");
        use(INTERFACE, INTERFACE_METHOD, "l/Gives", "make", MAKE, "l/Given");

        // A super call resolves to a method of its own loader, and selects another loader's private one.
        Plugin[] top = {null};
        Plugin middle = new Plugin("middle", new ClassLoader("relay", null) {
            @Override protected Class<?> findClass(String name) throws ClassNotFoundException { return top[0].loadClass(name); }
        }, type("d/Box"), making(type("m/Middle", "c/Top"), PRIVATE));
        top[0] = new Plugin("top", middle, type("d/Box"), making(type("c/Top"), PUBLIC), running(type("c/T", "m/Middle"), SPECIAL, METHOD, "c/Top", "make", MAKE, "c/T"));
        middle.loadClass("d.Box");
        show("selected by invokespecial", () -> top[0].with("d.Box").run("c.T"));

        // The public lookup stands for no loader, so it binds none.
        Class<?>[] kept = new Class<?>[2]; // a constraint goes when its class is unloaded
        for (int i = 0; i < 2; i++) {
            Class<?> base = child().loadClass("l.Base"), box = base.getClassLoader().loadClass("d.Box");
            kept[i] = box;
            show("public lookup", () -> MethodHandles.publicLookup().findVirtual(base, "make", MethodType.methodType(box)));
            show("public getter", () -> MethodHandles.publicLookup().findStaticGetter(base, "box", box));
            show("own lookup", () -> MethodHandles.lookup().findVirtual(base, "make", MethodType.methodType(box)));
        }
        java.lang.ref.Reference.reachabilityFence(kept);
    }
}
