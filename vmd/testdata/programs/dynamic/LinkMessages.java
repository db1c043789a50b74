// The texts of the errors of definition, resolution and selection, and the order in which they are found.

import java.lang.invoke.*;
import java.lang.module.*;
import java.util.*;

public class LinkMessages extends Linking {
    static Plugin world(Asm... more) {
        Plugin world = plugin(more);
        world.own.putAll(library);
        return world;
    }
    static final Map<String, byte[]> library = plugin(
        type("p/Lib").field(PUBLIC_STATIC, "stat", "I").field(PUBLIC, "inst", "I").field(10, "priv", "I").field(25, "fin", "I").field(12, "prot", "I")
            .method(PUBLIC_STATIC, "stat", "()I", returning(1)).method(PUBLIC, "inst", "()I", returning(2)).method(PROTECTED, "prot", "()I", returning(3))
            .method(PRIVATE, "priv", "()I", returning(4)).method(PUBLIC_STATIC | FINAL, "statFin", "()I", returning(5)).method(PUBLIC | FINAL, "fin", "()I", returning(5)),
        type("p/Sub", "p/Lib"), type("p/Hidden").access(0x20), face("p/Secret").access(0x600), face("p/Secret2").access(0x600), new Asm("p/Bare", "p/Lib"),
        type("p/Abs").access(0x421).method(ABSTRACT, "m", "()I"), type("p/Half", "p/Abs"), type("p/Fin").access(0x31),
        type("p/Again", "p/Lib").access(0x421).method(ABSTRACT, "inst", "()I"), type("p/Below", "p/Again"),
        face("p/I").method(ABSTRACT, "m", "()I").method(PUBLIC_STATIC, "stat", "()I", returning(6)),
        face("p/D1").method(PUBLIC, "m", "()I", returning(7)), face("p/D2").method(PUBLIC, "m", "()I", returning(8)),
        face("p/Other").method(PUBLIC, "other", "()I", returning(9)), face("p/Re", "p/D1").method(ABSTRACT, "m", "()I"),
        type("p/Lacks", O, "p/I"), type("p/LacksToo", O, "p/I", "p/Other"), type("p/Heir", "p/LacksToo"), type("p/Clash", O, "p/D1", "p/D2"),
        type("p/ClashToo", O, "p/D2", "p/I", "p/D1"), type("p/Undone", O, "p/Re"), type("p/HalfToo", "p/Abs", "p/I"),
        type("p/Quiet", "p/Lacks").method(PROTECTED, "m", "()I", returning(11)), face("p/Vague", "p/I", "p/Other"),
        type("p/Shy", O, "p/I").method(0, "m", "()I", returning(10))).own;

    static void op(int opcode, int tag, String owner, String name, String receiver) {
        Asm a = running(type("T"), opcode, tag, owner, name, tag == FIELD ? "I" : "()I", receiver);
        show(Integer.toHexString(opcode) + " " + owner + "." + name + " on " + receiver, () -> world(a).run("T"));
    }
    static void special(Asm a, int tag, String owner, String name) {
        running(a, SPECIAL, tag, owner, name, "()I", "T");
        show("special " + owner + "." + name, () -> world(a).run("T"));
    }
    static void constant(int kind, int tag, String owner, String name, String descriptor) {
        Asm a = type("T");
        a.method(PUBLIC_STATIC, "run", "()I", 0x13, a.entry(15, kind, a.ref(tag, owner, name, descriptor)), returning(0));
        Plugin world = world(a);
        for (String time : List.of("handle", "again")) show(time + " " + kind + " " + owner + "." + name, () -> world.run("T"));
    }
    static void define(Asm a) {
        Plugin world = world(a);
        show("define", () -> world.loadClass(a.name.replace('/', '.')));
        show("asked", () -> world.asked);
    }
    static Asm naming(Asm a, String attribute, String other) {
        a.attributes = new byte[][] {attribute.equals("NestHost") ? a.attr(attribute, a.cls(other)) : a.attr(attribute, '\1', a.cls(other))};
        return a;
    }

    static void members() {
        for (String f : List.of("inst", "priv", "prot", "gone")) op(GETSTATIC, FIELD, "p/Sub", f, null);
        op(PUTSTATIC, FIELD, "p/Sub", "fin", null);
        op(GETFIELD, FIELD, "p/Sub", "stat", "p/Sub");
        for (String m : List.of("stat", "prot", "priv", "gone")) op(VIRTUAL, METHOD, "p/Sub", m, "p/Sub");
        op(STATIC, METHOD, "p/Sub", "inst", null);
        op(STATIC, METHOD, "p/I", "stat", null);
        op(STATIC, INTERFACE_METHOD, "p/Sub", "stat", null);
        op(STATIC, INTERFACE_METHOD, "p/I", "m", null);
        op(STATIC, METHOD, "p/Lacks", "stat", null);
        op(STATIC, METHOD, "p/Hidden", "m", null);
        op(STATIC, METHOD, "jdk/internal/misc/VM", "initLevel", null);
        op(STATIC, METHOD, "java/lang/invoke/MethodHandle", "invokeExact", null);
        op(VIRTUAL, METHOD, "p/I", "m", "p/Lacks");
        op(INTERFACE, INTERFACE_METHOD, "p/Lib", "inst", "p/Lib");
        for (String m : List.of("stat", "gone", "clone")) op(INTERFACE, INTERFACE_METHOD, "p/I", m, "p/Lacks");
        for (String made : List.of("p/Bare", "p/Abs", "p/I", "p/Gone")) op(VIRTUAL, METHOD, O, "hashCode", made);
    }
    static void selection() {
        for (String r : List.of("p/Lacks", "p/LacksToo", "p/Shy", "p/Lib", "p/HalfToo", "p/ClashToo")) op(INTERFACE, INTERFACE_METHOD, "p/I", "m", r);
        for (String r : List.of("p/Clash", "p/Undone")) op(INTERFACE, INTERFACE_METHOD, "p/D1", "m", r);
        for (String r : List.of("p/Lacks", "p/LacksToo", "p/Heir", "p/Half", "p/Clash", "p/ClashToo", "p/Undone")) op(VIRTUAL, METHOD, r, "m", r);
        op(VIRTUAL, METHOD, "p/Lib", "inst", "p/Below");
        op(VIRTUAL, METHOD, "p/Lacks", "m", "p/Quiet");
        op(INTERFACE, INTERFACE_METHOD, "p/I", "m", "p/Quiet");
        special(type("T", O, "p/Vague"), INTERFACE_METHOD, "p/Vague", "m");
        for (String parent : List.of("p/Half", "p/Lacks", "p/LacksToo", "p/Clash", "p/Undone")) special(type("T", parent), METHOD, parent, "m");
        special(type("T", "p/Below"), METHOD, "p/Lib", "inst");
        special(type("T", "p/Sub"), METHOD, "p/Sub", "stat");
        special(type("T", "p/Sub"), INTERFACE_METHOD, "p/Sub", "inst");
        for (String m : List.of("m", "stat")) special(type("T", O, "p/I"), INTERFACE_METHOD, "p/I", m);
        special(type("T", O, "p/Re"), INTERFACE_METHOD, "p/Re", "m");
        special(type("T", O, "p/D1"), METHOD, "p/D1", "m");
    }
    static void handles() {
        constant(6, METHOD, "p/I", "stat", "()Lp/Gone;");
        constant(6, INTERFACE_METHOD, "p/Lib", "stat", "()I");
        for (String m : List.of("inst", "gone")) constant(6, METHOD, "p/Sub", m, "()I");
        for (String m : List.of("stat", "priv")) constant(5, METHOD, "p/Sub", m, "()I");
        for (String f : List.of("inst", "priv", "gone")) constant(2, FIELD, "p/Sub", f, "I");
        constant(7, INTERFACE_METHOD, "p/D1", "m", "()I");
        constant(8, METHOD, "p/Bare", "<init>", "()V");
        constant(6, METHOD, "p/Lib", "stat", "(Lp/Hidden;)I");
        show("of a primitive", () -> MethodHandles.lookup().findGetter(int.class, "value", int.class));
        show("of a primitive", () -> MethodHandles.lookup().findVirtual(int.class, "get", MethodType.methodType(int.class)));
        show("not public", () -> MethodHandles.publicLookup().findVirtual(String.class, "coder", MethodType.methodType(byte.class)));
    }
    static void supertypes() {
        for (String parent : List.of("p/I", "p/Fin", "p/Hidden", "p/Gone", "jdk/internal/misc/VM")) define(type("T", parent, "p/D1"));
        define(type("T", "p/Gone", "p/Abs", "p/Lost"));
        define(type("T", O, "p/Secret", "p/Secret2"));
        define(type("T", O, "jdk/internal/access/JavaLangAccess"));
        for (String m : List.of("fin", "statFin")) define(type("T", "p/Sub").method(PUBLIC, m, "()I", returning(0)));
        show("wrong name", () -> plugin().define("q.Wanted", type("q/Given").bytes()));
        show("circular", () -> plugin(type("q/A", "q/B"), type("q/B", "q/A")).loadClass("q.A"));
        for (Asm twice : List.of(type("q/A"), face("q/A"))) {
            show("twice", () -> new Plugin(null, plugin(), twice).with("q.A").define("q.A", type("q/A").bytes()));
        }
        Asm sealed = naming(type("s/Sealed").version(61), "PermittedSubclasses", "q/Yes"), closed = naming(face("s/Closed").version(61), "PermittedSubclasses", "Yes");
        for (Asm sub : List.of(type("q/No", "s/Sealed"), type("q/Yes", "s/Sealed").access(0x20), type("Yes", O, "s/Closed").access(0x20), face("q/No", "s/Closed"))) {
            show("sealed", () -> plugin(sealed, closed, sub).loadClass(sub.name.replace('/', '.')));
        }
        show("sealed elsewhere", () -> new Plugin("child", plugin(sealed), type("q/Yes", "s/Sealed")).loadClass("q.Yes"));
    }
    static void nests() {
        for (String host : List.of("n/Host", "n/Gone", "p/Lib", "p/Hidden")) {
            Asm user = naming(running(type("n/User"), STATIC, METHOD, "n/Owner", "priv", "()I", null), "NestHost", host);
            Asm reader = running(type("n/Reader"), GETSTATIC, FIELD, "n/Owner", "priv", "I", null);
            Asm owner = naming(type("n/Owner").field(10, "priv", "I").method(10, "priv", "()I", returning(1)), "NestHost", host.equals("p/Lib") ? "n/Host" : "n/Lost");
            Plugin world = world(user, reader, owner, naming(type("n/Host"), "NestMembers", "n/Owner"));
            show("nest of " + host, () -> world.run("n.User"));
            show("outside", () -> world.run("n.Reader"));
        }
    }
    static void versionedModule() {
        var descriptor = ModuleDescriptor.newModule("shop").version("1.2").packages(Set.of("shop")).build();
        var reference = new ModuleReference(descriptor, null) { public ModuleReader open() { throw new UnsupportedOperationException(); } };
        var finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.<ModuleReference>of(reference).filter(r -> name.equals("shop")); }
            public Set<ModuleReference> findAll() { return Set.of(reference); }
        };
        Plugin loader = plugin(type("shop/Cart"), type("shop/Till").access(0x20), type("T", "shop/Cart"), type("U", "shop/Till"));
        ModuleLayer.boot().defineModules(ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("shop")), name -> loader);
        for (String name : List.of("T", "U")) show("module", () -> loader.loadClass(name));
        show("cast", () -> (String) (Object) java.lang.reflect.Array.newInstance(loader.loadClass("shop.Cart"), 0));
        show("cast", () -> (String) (Object) new java.sql.Date(0));
    }
    static void classes() {
        Asm secret = type("p/Oops", "java/lang/Error").access(0x20);
        for (int opcode : new int[] {0x13, 0xbd, 0xc0, 0xc1, 0xc5}) for (String name : List.of("[[Lp/Hidden;", "[[Lp/Gone;")) {
            Asm a = type("T");
            byte[] operand = opcode == 0xc0 || opcode == 0xc1 ? make(a, "T") : Asm.b(0x04);
            a.method(PUBLIC_STATIC, "run", "()I", operand, opcode, a.cls(name), opcode == 0xc5 ? Asm.b(1) : Asm.b(), returning(0));
            show("class for " + Integer.toHexString(opcode), () -> world(a).run("T"));
        }
        Asm catcher = type("T").version(49);
        catcher.handlers = Asm.b('\0', '\2', '\2', catcher.cls("p/Oops"));
        catcher.method(PUBLIC_STATIC, "run", "()I", 0x01, 0xbf, returning(0));
        show("catch", () -> world(catcher, secret).run("T"));
        show("reflect", () -> world(type("T").access(0x421).method(ABSTRACT, "m", "(Lp/First;Lp/Second;)Lp/Last;")).loadClass("T").getDeclaredMethods());
        show("prohibited", () -> plugin().define(null, type("java/lang/Mine").bytes()));
    }
    static void repeated() {
        Asm user = running(type("T"), STATIC, METHOD, "q/Mute", "m", "()I", null);
        Plugin loader = new Plugin("plugin", new ClassLoader(null) {
            @Override protected Class<?> findClass(String name) { throw new LinkageError(); }
        }, user);
        for (int i = 0; i < 2; i++) show("no message", () -> loader.run("T"));
    }

    public static void main(String[] args) {
        members();
        selection();
        handles();
        supertypes();
        nests();
        versionedModule();
        classes();
        repeated();
    }
}
