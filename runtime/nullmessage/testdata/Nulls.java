import java.util.*;

/** Prints, for each way to meet a null, the method and bci of the exception and its message. */
public class Nulls {
    static class Node {
        Node next; int value; long wide; long[] longs; Node[] kids = new Node[300]; int[] ints = {0};
        Node get() { return null; }
        void take(int a, String[] b, List<?> c, Object d, StringBuilder e, Integer[][] f) {}
    }
    static Node root;
    static int[][] grid = new int[2][];
    Node mine;

    static Node make(long a, String b) { return null; }
    static int one() { return 1; }

    static int stat(long pad, Node first, Node second, int n) {
        if (n == 0) return first.value;
        if (n == 1) { first = second; return first.value; }
        if (n == 2) for (;;) { n += second.value; second = first; }
        if (n == 3) try { return first.value; } finally { n = second.value; }
        if (pad > 0) second = first;
        return second.value;
    }

    Object act(int n, Node arg, Runnable task, int zero) throws Throwable {
        Node node = new Node(); int i = 1; Integer boxed = null; RuntimeException ex = null; Object any = null;
        boolean[] z = null; byte[] b = null; char[] c = null; short[] s = null; float[] f = null; double[] d = null; Object[] o = null;
        switch (n) {
            case 0: case 1: case 2: case 3: case 4: return stat(0, null, null, n);
            case 5: return make(1, "").kids;
            case 6: return node.kids[i].value;
            case 7: return grid[1][0];
            case 8: return grid[node.value].length;
            case 9: return node.longs[0] = 5;
            case 10: return z[0];
            case 11: return b[0] = 1;
            case 12: return c[-1];
            case 13: return s[0]++;
            case 14: return f[0] = 1;
            case 15: return d[0];
            case 16: return o[0] = "";
            case 17: throw ex;
            case 18: synchronized (arg) { return 0; }
            case 19: task.run(); return 0;
            case 20: return boxed + 1;
            case 21: arg.take(1, null, null, null, null, null); return 0;
            case 22: return (n > 0 ? arg : root).value;
            case 23: return ((String) null).length();
            case 24: return ((Node) any).wide = 1;
            case 25: throw new NullPointerException();
            case 26: return node.kids[i - 1].next;
            case 27: node.next = node; return node.next.next.next.next.next.next.longs.length;
            case 28: return arg.value;
            case 29: return root.next = node;
            case 30: return mine.get();
            case 31: return node.get().value;
            case 32: return node.kids[100].value;
            case 33: return node.kids[200].value;
            case 34: return node.kids[one()].value;
            case 35: return node.kids[node.ints[node.ints[zero]]].value;
            case 36: return new Node().next.next;
            case 37: return (new Node[1])[0].next;
            case 38: return node.kids[n > 0 ? 0 : 1].next;
            case 39: return any.toString();
            case 40: return b.clone();
            case 41: return (arg = node.next).value;
            case 42: zero++; return node.kids[zero].value;
            case 43: node.kids[0] = node; return node.kids[0].kids[0].kids[0].kids[i].value;
            case 44: return Optional.<Node>empty().orElse(null).value;
            case 45: return Optional.of(node).get().next.value;
            case 46: return ((StringBuilder) any).append("");
            case 47: node.next = node; return node.next.next.next.next.kids[node.next.next.next.next.value].value;
            default: return null;
        }
    }

    public static void main(String[] args) throws Throwable {
        // Only the VM's own record has the bci: its first chunk of frames holds them in the upper halves of ints.
        var backtrace = Throwable.class.getDeclaredField("backtrace");
        backtrace.setAccessible(true);
        for (int n = 0; ; n++) {
            try {
                if (new Nulls().act(n, null, null, 0) == null) return;
                throw new AssertionError(n);
            } catch (NullPointerException e) {
                int bci = ((int[]) ((Object[]) backtrace.get(e))[1])[0] >>> 16;
                System.out.println(e.getStackTrace()[0].getMethodName() + "\t" + bci + "\t" + Objects.toString(e.getMessage(), ""));
            }
        }
    }
}
