import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.Supplier;

/** Old frames finish in the old code, and every way of making a new call finds the new. */
public class Running {
    public static void main(String[] args) throws Throwable {
        Work0 work = new Heir();
        Method before = Work0.class.getDeclaredMethod("name", int.class);
        MethodType type = MethodType.methodType(String.class, int.class);
        MethodHandle handle = MethodHandles.lookup().findVirtual(Work0.class, "name", type);
        Supplier<String> lambda = work.lambda();
        System.out.println(Heir.class.getAnnotation(Mark.class).value() + " " + warm(work));

        Runnable toOne = () -> Agent.redefine(Agent.as(Work0.class, Work1.class));
        Runnable toZero = () -> Agent.redefine(Agent.as(Work0.class, Work0.class));
        System.out.println(work.around(toOne));
        System.out.println(before.invoke(work, 0) + " " + handle.invoke(work, 0) + " " + lambda.get());
        System.out.println(Heir.class.getAnnotation(Mark.class).value() + " " + warm(work));
        Method between = Work0.class.getDeclaredMethod("name", int.class);
        System.out.println(Work0.class.getDeclaredField("field").getAnnotation(Mark.class).value());
        System.out.println(between.getAnnotatedReturnType().getAnnotation(Typed.class).value());

        // The frame's version is neither the first nor the last, and outlives several others.
        System.out.println(work.around(() -> {
            for (int i = 0; i < 5; i++) {
                toOne.run();
                toZero.run();
                System.gc();
            }
        }));
        for (Method m : new Method[] {before, between}) {
            Mark mark = m.getAnnotation(Mark.class);
            Mark parameter = (Mark) m.getParameterAnnotations()[0][0];
            System.out.println(mark.value() + Arrays.toString(mark.numbers()) + parameter.value());
        }
    }

    static int warm(Work0 work) {
        int sum = 0;
        for (int i = 0; i < 100_000; i++) {
            work.empty();
            sum += work.getter() + work.name(i).length();
        }
        return sum + work.field;
    }

    static int line() {
        return new Throwable().getStackTrace()[1].getLineNumber();
    }
}

@java.lang.annotation.Inherited
@Retention(RetentionPolicy.RUNTIME)
@interface Mark {
    String value();

    long[] numbers() default {};
}

@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE_USE)
@interface Typed {
    String value();
}

class Heir extends Work0 {}

@Mark("class zero")
class Work0 {
    int field = 1;

    final void empty() {}

    final int getter() {
        return field;
    }

    @Mark(value = "method zero", numbers = {1, 2})
    String name(@Mark("parameter zero") int unused) {
        return "zero";
    }

    Supplier<String> lambda() {
        return Work0::referenced;
    }

    static String referenced() {
        return "lambda zero";
    }

    String around(Runnable change) {
        try {
            change.run();
            throw new ArithmeticException("thrown in zero");
        } catch (ArithmeticException e) {
            return e.getMessage() + " calls " + name(0) + " at " + Running.line();
        }
    }
}

@Mark("class one")
class Work1 {
    @Mark("field one")
    int field = 1;

    String around(Runnable change) {
        try {
            change.run();
            return "" + ((int[]) null).length;
        } catch (NullPointerException e) {
            return e.getMessage() + " in one calls " + name(0) + " at " + Running.line();
        }
    }

    Supplier<String> lambda() {
        return Work1::referenced;
    }

    static String referenced() {
        return "lambda one";
    }

    @Mark(value = "method one", numbers = {3, 4, 5})
    @Typed("type one")
    String name(@Mark("parameter one") int unused) {
        return "one";
    }

    final int getter() {
        return 7;
    }

    final void empty() {
        field++;
    }
}
