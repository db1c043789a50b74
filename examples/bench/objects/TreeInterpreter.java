// Interprets syntax trees over boxed numbers, with linked scopes and closures.
// args: 20
import java.util.List;
import java.util.function.BinaryOperator;

public class TreeInterpreter {
    static final class Scope {
        final Object[] values;
        final Scope outer;

        Scope(Object[] values, Scope outer) {
            this.values = values;
            this.outer = outer;
        }
    }

    interface Node { Object evaluate(Scope scope); }

    record Literal(Object value) implements Node {
        public Object evaluate(Scope scope) { return value; }
    }

    record Variable(int depth, int index) implements Node {
        Scope home(Scope scope) {
            for (int i = 0; i < depth; i++) scope = scope.outer;
            return scope;
        }

        public Object evaluate(Scope scope) { return home(scope).values[index]; }
    }

    record Assign(Variable target, Node value) implements Node {
        public Object evaluate(Scope scope) { return target.home(scope).values[target.index] = value.evaluate(scope); }
    }

    enum Operator {
        PLUS((x, y) -> x + y), MINUS((x, y) -> x - y), TIMES((x, y) -> x * y), MODULO((x, y) -> x % y);

        final BinaryOperator<Long> function;

        Operator(BinaryOperator<Long> function) { this.function = function; }
    }

    record Binary(Node left, Operator operator, Node right) implements Node {
        public Object evaluate(Scope scope) {
            return operator.function.apply((Long) left.evaluate(scope), (Long) right.evaluate(scope));
        }
    }

    record Less(Node left, Node right) implements Node {
        public Object evaluate(Scope scope) { return (Long) left.evaluate(scope) < (Long) right.evaluate(scope); }
    }

    record If(Node test, Node yes, Node no) implements Node {
        public Object evaluate(Scope scope) { return ((Boolean) test.evaluate(scope) ? yes : no).evaluate(scope); }
    }

    record While(Node test, List<Node> body) implements Node {
        public Object evaluate(Scope scope) {
            Object last = null;
            while ((Boolean) test.evaluate(scope)) for (Node statement : body) last = statement.evaluate(scope);
            return last;
        }
    }

    record Closure(Node body, Scope scope) {}

    record Function(Node body) implements Node {
        public Object evaluate(Scope scope) { return new Closure(body, scope); }
    }

    record Call(Node function, List<Node> arguments) implements Node {
        public Object evaluate(Scope scope) {
            Closure closure = (Closure) function.evaluate(scope);
            Object[] values = new Object[arguments.size()];
            for (int i = 0; i < values.length; i++) values[i] = arguments.get(i).evaluate(scope);
            return closure.body.evaluate(new Scope(values, closure.scope));
        }
    }

    static Node number(long n) { return new Literal(n); }
    static Node call(Node function, Node... arguments) { return new Call(function, List.of(arguments)); }

    public static void main(String[] args) {
        Variable n = new Variable(0, 0), total = new Variable(0, 1), fib = new Variable(1, 0);
        Node fibonacci = new Function(new If(new Less(n, number(2)), n, new Binary(
            call(fib, new Binary(n, Operator.MINUS, number(1))), Operator.PLUS,
            call(fib, new Binary(n, Operator.MINUS, number(2))))));
        Node mixed = new Binary(new Binary(total, Operator.TIMES, number(31)), Operator.PLUS,
            call(fib, new Binary(n, Operator.MODULO, number(12))));
        Node loop = new Function(new While(new Less(number(0), n), List.of(
            new Assign(n, new Binary(n, Operator.MINUS, number(1))),
            new Assign(total, new Binary(mixed, Operator.MODULO, number(1_000_003))))));
        Scope globals = new Scope(new Object[1], null);
        globals.values[0] = fibonacci.evaluate(globals);
        long sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            sum = sum * 31 + (Long) call(loop, number(3000), number(round)).evaluate(globals);
        }
        System.out.println("checksum " + sum);
    }
}
