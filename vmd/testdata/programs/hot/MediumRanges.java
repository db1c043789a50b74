import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.CRC32C;

/** Every length around those at which the stubs change their method, with the odd byte at each end and between. */
public class MediumRanges {
    static long hash;

    static void note(long value) { hash = hash * 31 + value; }

    static void examine(byte[] plain, int odd, int from) {
        byte[] other = plain.clone();
        if (odd >= 0) other[odd] = (byte) 0xE9;
        String a = new String(plain, StandardCharsets.ISO_8859_1), b = new String(other, StandardCharsets.ISO_8859_1);
        note(a.compareTo(b));
        note(b.compareTo(a.substring(0, from)));
        note(a.equals(b) ? 1 : 0);
        note(b.indexOf(0xE9, from));
        note(b.indexOf(0x1E9));
        note(new String(other, from, other.length - from, StandardCharsets.UTF_8).hashCode());
        note(Arrays.mismatch(plain, from, plain.length, other, from, other.length));

        char[] chars = new char[plain.length + 3], otherChars = new char[plain.length + 3];
        a.getChars(from, a.length(), chars, 1);
        b.getChars(from, b.length(), otherChars, 1);
        note(Arrays.hashCode(otherChars));
        note(Arrays.mismatch(chars, otherChars));
        note(new String(otherChars, from, plain.length - from).hashCode());
        chars[odd + 1] = '\u4e16';
        String wide = new String(chars);
        wide.getChars(from, plain.length, otherChars, 2);
        note(Arrays.hashCode(otherChars));
        note(wide.concat(b).hashCode());

        CRC32C sum = new CRC32C();
        sum.update(other, from, other.length - from);
        note(sum.getValue());
        System.arraycopy(other, from, other, 0, other.length - from);
        System.arraycopy(other, 0, other, from / 2, other.length - from);
        note(Arrays.hashCode(other));
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        for (int round = 0; round < 12; round++) {
            for (int length = 0; length < 450; length++) {
                byte[] plain = new byte[length];
                for (int i = 0; i < length; i++) plain[i] = (byte) random.nextInt(128);
                for (int odd : new int[] {-1, Math.min(0, length - 1), length - 1, random.nextInt(length + 1) - 1}) {
                    examine(plain, odd, round % 2 * random.nextInt(length + 1));
                }
            }
            System.out.println(hash);
        }
    }
}
