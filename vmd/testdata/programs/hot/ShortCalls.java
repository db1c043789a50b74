// Library calls that compiled code serves in one way when they are short or plain, and in another otherwise.

import java.io.Serializable;
import java.util.Arrays;

public class ShortCalls {
    static class Cell implements Cloneable {
        byte tag;
        long wide;
        Object next;

        Cell copy() throws CloneNotSupportedException { return (Cell) clone(); }
    }

    static class Sealed {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static final Object[][] TARGETS = {new Object[40], new String[40], new Comparable<?>[40], new Number[40], new Serializable[40], new int[40][]};
    static final int[] TABLE = new int[100];

    static long copies(int round) {
        Object[] source = round % 5 == 0 ? new CharSequence[40] : new Object[40];
        for (int i = 0; i < source.length; i++) source[i] = i % 7 == 0 ? null : Integer.toString(round + i);
        if (round % 5 == 1) source[round % 40] = round;
        Object[] target = TARGETS[round % TARGETS.length];
        long result = 0;
        try {
            System.arraycopy(source, round % 3, target, round % 4, round % 39);
        } catch (ArrayStoreException | IndexOutOfBoundsException e) {
            result = e.getClass().getName().length();
        }
        for (Object[] older : TARGETS) result = result * 31 + Arrays.deepHashCode(older);
        return result;
    }

    static long clones(int round) throws CloneNotSupportedException {
        Cell cell = new Cell();
        cell.tag = (byte) round;
        cell.wide = -round * 0x1_0000_0001L;
        cell.next = Integer.toString(round);
        System.identityHashCode(cell);
        Cell copy;
        synchronized (cell) { copy = cell.copy(); }
        long result = copy.tag + copy.wide + copy.next.hashCode() + (Thread.holdsLock(copy) ? 1 : 0);
        try {
            if (round % 500 == 0) new Sealed().copy();
        } catch (CloneNotSupportedException e) {
            result++;
        }
        return result;
    }

    static long texts(int round) {
        int length = round % (round < 20_000 ? 20 : 70);
        char[] chars = new char[length];
        Arrays.fill(chars, round % 3 == 0 ? '\u0416' : 'a');
        if (length > 2) Arrays.fill(chars, length / 2, length - 1, 'b');
        String text = new String(chars);
        return text.indexOf("ab") + 3L * text.indexOf("\u0416b", round % 4) + 5L * text.indexOf('b') + 7L * text.lastIndexOf('a') + text.hashCode()
            + text.compareTo("\u0416\u0416b") + Arrays.hashCode(text.toCharArray()) + Arrays.mismatch(chars, "aaaaaaaab".toCharArray())
            + new StringBuilder("\u20ac").append(text).append(chars).toString().hashCode();
    }

    static long knownLengths(int round) {
        int[] own = new int[round % 50];
        try {
            for (int i = 0; i < round % 101 + round / 29_000; i++) TABLE[i] += round;
            for (int i = 0; i < round % 50 + round / 29_500; i++) own[i] = TABLE[i] ^ round;
        } catch (ArrayIndexOutOfBoundsException e) {
            TABLE[0]++;
        }
        return Arrays.hashCode(own) + TABLE[99];
    }

    static long arithmetic(int round) {
        double x = round / 7.0;
        return Double.hashCode(Math.fma(x, x, -0.1) + Math.pow(x, 2) + x % 0.3) + Float.hashCode(Math.fma((float) x, 0.3f, 1f));
    }

    public static void main(String[] args) throws Exception {
        long[] sums = new long[5];
        for (int round = 0; round < 30_000; round++) {
            long[] results = {copies(round), clones(round), texts(round), knownLengths(round), arithmetic(round)};
            for (int i = 0; i < sums.length; i++) sums[i] = sums[i] * 31 + results[i];
        }
        System.out.println(Arrays.toString(sums));
    }
}
