import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.zip.CRC32C;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Prints the nanoseconds that each of the library's hot loops takes: the best of many short rounds. */
public class LibraryLoops {
    static Object sink;
    static double number = 1.7;

    public static void main(String[] args) throws Exception {
        for (int length : new int[] {8, 4096}) {
            String text = "a".repeat(length - 1) + "b", same = new String(text.toCharArray()), longer = text + "c";
            byte[] bytes = text.getBytes(UTF_8), copy = bytes.clone();
            char[] chars = text.toCharArray();
            int[] ints = new int[length];
            time("Arrays.fill " + length, () -> { Arrays.fill(ints, 7); return ints; });
            time("Arrays.equals " + length, () -> Arrays.equals(bytes, copy));
            time("Arrays.hashCode " + length, () -> Arrays.hashCode(bytes) > 0);
            time("String.equals " + length, () -> text.equals(same));
            time("String.equals, unlike " + length, () -> text.equals(longer));
            time("String.compareTo " + length, () -> text.compareTo(same));
            time("String.indexOf char " + length, () -> text.indexOf('b') > 0);
            time("String.indexOf " + length, () -> text.indexOf("bc"));
            time("String from UTF-8 " + length, () -> new String(bytes, UTF_8));
            time("String from chars " + length, () -> new String(chars));
            time("String to chars " + length, text::toCharArray);
        }
        byte[] data = new byte[16384], out = new byte[data.length + 16];
        CRC32C crc = new CRC32C();
        time("CRC32C 16 KB", () -> { crc.update(data); return crc; });
        for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256"}) {
            MessageDigest digest = MessageDigest.getInstance(name);
            time(name + " 16 KB", () -> digest.digest(data));
        }
        Random random = new Random(1);
        for (String mode : new String[] {"CBC", "CTR", "GCM"}) {
            Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
            byte[] iv = new byte[16];
            time("AES-" + mode + " 16 KB", () -> {
                random.nextBytes(iv);
                cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"),
                        mode.equals("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv));
                return cipher.doFinal(data, 0, data.length, out);
            });
        }
        for (int bits : new int[] {64, 2048}) {
            BigInteger x = new BigInteger(bits, random), y = new BigInteger(bits, random).setBit(0);
            time("BigInteger.multiply " + bits, () -> x.multiply(y));
            time("BigInteger.modPow " + bits, () -> x.modPow(x, y));
        }
        time("Math.floor", () -> Math.floor(number) > 0);
        time("Math.fma", () -> Math.fma(number, number, 0.1) > 0);
    }

    static void time(String name, Callable<Object> operation) throws Exception {
        double best = Double.MAX_VALUE;
        long calls = 1, end = System.nanoTime() + 100_000_000;
        for (int round = 0; round < 3 || System.nanoTime() < end; round++) {
            long start = System.nanoTime();
            for (long i = 0; i < calls; i++) {
                sink = operation.call();
            }
            long taken = System.nanoTime() - start;
            best = Math.min(best, (double) taken / calls);
            calls *= taken < 200_000 ? 2 : 1;
        }
        System.out.printf("%-28s %12.0f%n", name, best);
    }
}
