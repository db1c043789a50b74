// flags: --add-modules jdk.incubator.vector
import static jdk.incubator.vector.VectorOperators.*;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;
import jdk.incubator.vector.*;

/** Each kernel runs until it is compiled, and must give in every round what it gave in the first. */
public class VectorApi {
    static final VectorSpecies<Byte> B = ByteVector.SPECIES_128;
    static final VectorSpecies<Short> S = ShortVector.SPECIES_128;
    static final VectorSpecies<Integer> I = IntVector.SPECIES_128, WIDE = IntVector.SPECIES_512;
    static final VectorSpecies<Long> L = LongVector.SPECIES_256;
    static final VectorSpecies<Float> F = FloatVector.SPECIES_128;
    static final VectorSpecies<Double> D = DoubleVector.SPECIES_256;
    static final int PLACES = 16;
    static final Random RANDOM = new Random(1);
    static final byte[] BYTES = new byte[64];
    static final short[] SHORTS = new short[64];
    static final int[] INTS = RANDOM.ints(64).toArray();
    static final long[] LONGS = RANDOM.longs(64).toArray();
    static final float[] FLOATS = new float[64];
    static final double[] DOUBLES = RANDOM.doubles(64, -1e10, 1e10).toArray();
    static Object escaped;

    static void check(String name, IntToLongFunction kernel) {
        long[] first = new long[PLACES];
        Arrays.setAll(first, kernel);
        for (int i = 0; i < 12_000; i++) {
            if (kernel.applyAsLong(i % PLACES) != first[i % PLACES]) throw new AssertionError(name + " in round " + i);
        }
        System.out.println(name + " " + Arrays.hashCode(first));
    }

    static IntVector ints(int i) { return IntVector.fromArray(I, INTS, i); }
    static ByteVector bytes(int i) { return ByteVector.fromArray(B, BYTES, i); }
    static FloatVector floats(int i) { return FloatVector.fromArray(F, FLOATS, i); }

    /** A path that is first taken from compiled code has the vector and the mask rebuilt from registers. */
    static long carry(int i, boolean leaves) {
        IntVector sum = IntVector.zero(WIDE);
        for (int j = 0; j < 3; j++) {
            VectorMask<Integer> negative = sum.lt(0);
            sum = sum.add(IntVector.fromArray(WIDE, INTS, i + j));
            if (leaves && j == 2) escaped = Arrays.toString(sum.toArray()) + negative;
        }
        return sum.reduceLanes(XOR);
    }

    public static void main(String[] args) {
        RANDOM.nextBytes(BYTES);
        for (int i = 0; i < 64; i++) {
            SHORTS[i] = (short) INTS[i];
            FLOATS[i] = i % 7 == 0 ? -0f : i == 12 ? Float.NaN : INTS[i] % 1000 / 4f;
        }
        check("ints", i -> ints(i).mul(ints(i + 1)).sub(i).abs().lanewise(LSHR, i).max(ints(i + 2).neg()).reduceLanes(ADD));
        check("shifts", i -> ints(i).lanewise(ASHR, ints(i + 1)).lanewise(ROR, i).lanewise(ROL, ints(3)).lane(2));
        check("bytes", i -> bytes(i).mul(bytes(3)).lanewise(LSHR, 3).lanewise(XOR, bytes(i).lanewise(ASHR, i)).reduceLanes(ADD));
        check("shorts", i -> ShortVector.fromArray(S, SHORTS, i).lanewise(LSHL, i).min((short) 9).withLane(3, (short) -i).reduceLanes(MIN));
        check("longs", i -> LongVector.fromArray(L, LONGS, i).mul(31).addIndex(i & 3).lanewise(ASHR, 7).reduceLanes(MAX));
        check("floats", i -> Float.floatToIntBits(floats(i).fma(floats(1), floats(2)).abs().sqrt().min(floats(i)).reduceLanes(MAX)));
        check("doubles", i -> Double.doubleToLongBits(DoubleVector.fromArray(D, DOUBLES, i).div(i + 1).neg().lane(3)));
        check("masks", i -> {
            VectorMask<Byte> m = bytes(i).compare(GE, bytes(1)).and(bytes(i).compare(NE, 0)).or(bytes(i).lt((byte) -120));
            return m.trueCount() + 20 * m.firstTrue() + 400 * m.lastTrue() + (m.not().anyTrue() ? 1 : 0) + m.toLong() * 9000;
        });
        check("unordered", i -> floats(i).compare(GT, floats(4)).toLong() + 16 * floats(i).compare(NE, floats(i)).toLong()
            + (floats(i).compare(LE, 200f).allTrue() ? 256 : 0));
        check("masked", i -> {
            VectorMask<Integer> m = I.indexInRange(i, 10);
            int[] out = new int[4];
            IntVector.fromArray(I, INTS, i, m).add(ints(1), VectorMask.fromLong(I, i)).intoArray(out, 0, m);
            return Arrays.hashCode(out) + ints(i).reduceLanes(ADD, m) + ints(i).blend(7, m).lane(0);
        });
        check("casts", i -> ((IntVector) floats(i).convert(F2I, 0)).add((IntVector) bytes(i).convert(B2I, 0))
            .add(bytes(i).reinterpretAsInts()).convertShape(I2L, L, 0).reduceLanesToLong(ADD));
        check("shuffles", i -> ints(i).rearrange(VectorShuffle.fromValues(I, 3, i & 3, 0, 1)).lane(1));
        check("booleans", i -> Arrays.hashCode(ints(i).lt(0).toArray()));
        check("carried", i -> carry(i, false));
        System.out.println(carry(5, true) + " " + escaped);
    }
}
