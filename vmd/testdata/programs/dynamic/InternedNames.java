// The names that reflection gives are the interned strings.

import static helpers.Printing.*;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class InternedNames {
    record Pair<T>(T leftPart) {}
    enum Colour { DEEP_RED }
    static class Sample<T> { T someField; static final String CONSTANT = "a constant text"; void someMethod(T t) {} }

    static void check(String label, String s) { p(label, s == new String(s).intern()); }

    public static void main(String[] args) throws Throwable {
        Runnable lambda = () -> {};
        class Local {}
        for (Class<?> c : List.of(Sample.class, Sample[].class, int.class, int[].class, Object.class, Local.class, lambda.getClass(), Map.Entry.class)) {
            check("name", c.getName());
            check("package", c.getPackageName());
        }
        check("enclosing method", Local.class.getEnclosingMethod().getName());
        for (Field f : Sample.class.getDeclaredFields()) check("field", f.getName());
        Method method = Sample.class.getDeclaredMethods()[0];
        check("method", method.getName());
        check("constructor", Sample.class.getDeclaredConstructors()[0].getName());
        check("component", Pair.class.getRecordComponents()[0].getName());
        check("component's signature", Pair.class.getRecordComponents()[0].getGenericSignature());
        check("accessor", Pair.class.getRecordComponents()[0].getAccessor().getName());
        check("constant", (String) Sample.class.getDeclaredField("CONSTANT").get(null));
        check("enum", Colour.values()[0].name());
        var lookup = MethodHandles.lookup();
        check("handle", lookup.revealDirect(lookup.unreflect(method)).getName());
        check("getter", lookup.revealDirect(lookup.unreflectGetter(Sample.class.getDeclaredFields()[0])).getName());
        StackWalker.StackFrame frame = StackWalker.getInstance().walk(s -> s.findFirst()).get();
        check("frame's class", frame.getClassName());
        check("frame's method", frame.getMethodName());
        check("frame's file", frame.getFileName());
        for (StackTraceElement e : List.of(Thread.currentThread().getStackTrace()[0], new Error().getStackTrace()[0], frame.toStackTraceElement())) {
            for (String s : Arrays.asList(e.getClassName(), e.getMethodName(), e.getFileName(), e.getModuleName(), e.getModuleVersion(), e.getClassLoaderName())) {
                if (s != null) check("element", s);
            }
        }
        check("module", Object.class.getModule().getName());
        check("thread", Thread.currentThread().getName());
        check("group", Thread.currentThread().getThreadGroup().getName());
    }
}
