import java.util.*;
import java.util.function.*;

/** The attributes and constants of recent class files, for the tests to damage. */
public record Modern<T>(@Deprecated T value, long size) implements Supplier<T> {
    sealed interface Shape permits Shape.Dot {
        int SIDES = 0;
        record Dot(double area) implements Shape {}
        default String name() { return prefix() + SIDES; }
        private static String prefix() { return "shape"; }
        double area();
    }

    public T get() {
        Function<T, List<T>> wrap = List::of;
        Supplier<Object> make = Object::new;
        return wrap.andThen(list -> list.get(make.hashCode())).apply(value);
    }

    static Object anonymous(int n) { return new Object() { public int hashCode() { return n + Modern.class.hashCode(); } }; }
}
