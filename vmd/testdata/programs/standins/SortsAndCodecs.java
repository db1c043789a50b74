import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;

public class SortsAndCodecs extends Outcomes {
    static final long[] ODD_BITS = {0, Long.MIN_VALUE, 0x7FF0L << 48, 0xFFF0L << 48, 0x7FF9L << 48, 0xFFFAL << 48, 1, -1};

    public static void main(String[] args) {
        for (int i = 0; i < 60; i++) {
            int length = i == 59 ? 40_000 : i * i / 4;
            sort(length);
            base64(i == 59 ? 4 * LONG : length);
            divide(1 + i * 37, 33 + RANDOM.nextInt(1 + i * 30));
            decode(length);
        }
        print();
    }

    static void sort(int length) {
        long[] longs = new long[length];
        int[] ints = new int[length];
        double[] doubles = new double[length];
        float[] floats = new float[length];
        for (int i = 0; i < length; i++) {
            longs[i] = RANDOM.nextInt(4) == 0 ? ODD_BITS[RANDOM.nextInt(ODD_BITS.length)] : RANDOM.nextLong() | 1L << 51 | 1L << 54;
            ints[i] = (int) (longs[i] >> 32);
            doubles[i] = Double.longBitsToDouble(longs[i]);
            floats[i] = Float.intBitsToFloat(ints[i]);
        }
        int from = Math.min(length, RANDOM.nextInt(3)), to = Math.max(from, length - RANDOM.nextInt(3));
        Arrays.sort(longs, from, to);
        Arrays.sort(ints, from, to);
        Arrays.sort(doubles, from, to);
        Arrays.sort(floats, from, to);
        ByteBuffer all = ByteBuffer.allocate(24 * length);
        all.asLongBuffer().put(longs);
        all.position(8 * length).asDoubleBuffer().put(doubles);
        all.position(16 * length).asIntBuffer().put(ints);
        all.position(20 * length).asFloatBuffer().put(floats);
        note("sort", all.array());
    }

    static void base64(int length) {
        byte[] plain = bytes(length);
        Base64.Decoder[] decoders = {Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()};
        for (var encoder : new Base64.Encoder[] {Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder()}) {
            byte[] letters = encoder.encode(plain);
            note("encode", letters);
            for (int round = 0; round < 2 && length > 0; round++) {
                for (var decoder : decoders) {
                    try {
                        note("decode", decoder.decode(letters));
                    } catch (IllegalArgumentException e) {
                        note("decode", e.getMessage().hashCode());
                    }
                }
                letters[RANDOM.nextInt(letters.length)] = (byte) RANDOM.nextInt();
            }
            if (length > LONG) break;
        }
    }

    static void divide(int bits, int divisorBits) {
        BigInteger x = new BigInteger(bits, RANDOM), y = new BigInteger(divisorBits, RANDOM).setBit(32);
        for (BigInteger result : new BigInteger[] {x.divide(y), x.negate().mod(y), x.multiply(y).remainder(y), x.gcd(y), x.sqrt()}) {
            note("divide", result.toString().hashCode());
        }
        attempt("inverse", () -> x.modInverse(y));
    }

    static void decode(int length) {
        byte[] ascii = new byte[length + 1];
        Arrays.fill(ascii, (byte) 'a');
        String plain = new String(ascii);
        ascii[RANDOM.nextInt(ascii.length)] = -1;
        CharBuffer chars = StandardCharsets.UTF_8.decode(ByteBuffer.wrap(ascii));
        note("ascii", new String(chars.array()).hashCode());
        note("mixed", plain.compareTo(chars.toString()));
        note("mixed", (plain + '\u4e16').compareTo(plain));
    }
}
