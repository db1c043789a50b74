import java.math.BigInteger;

public class NumberLoops extends Outcomes {
    static final double[] EDGES = {0, -0d, 0.5, -0.5, 1.5, -2.5, 0x1p52 - 0.5, 0x1p-1074, 0x1p-149, 0x1p127, Double.MAX_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    public static void main(String[] args) {
        for (int i = 0; i < 300; i++) {
            int bits = i % 30 == 0 ? 9000 : 900;
            BigInteger x = number(bits), y = number(bits), modulus = number(400).abs().add(BigInteger.ONE), exponent = number(i % 2 == 0 ? 3 : 130);
            note("multiply", x.multiply(y).toByteArray());
            note("square", x.multiply(x).toByteArray());
            attempt("modPow", () -> x.modPow(exponent, modulus));
            note("modPow to zero", modulus.modPow(BigInteger.TEN, modulus.pow(2)).signum());
        }
        for (double x : EDGES) {
            round(x);
            for (double y : EDGES) {
                for (double z : EDGES) {
                    fuse(x, y, z);
                }
            }
        }
        for (int i = 0; i < 300; i++) {
            round(RANDOM.nextGaussian() * 9);
            fuse(RANDOM.nextGaussian(), RANDOM.nextGaussian(), RANDOM.nextGaussian());
        }
        for (double tiny : new double[] {0x1p-80, -0x1p-80}) {
            fuse(1 + 0x1p-12, 1 + 0x1p-12, tiny); // the product is halfway between two floats
        }
        print();
    }

    static BigInteger number(int mostBits) {
        int bits = RANDOM.nextInt(mostBits);
        BigInteger n = bits % 5 == 0 ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE) : new BigInteger(bits, RANDOM);
        return RANDOM.nextInt(4) == 0 ? n.negate() : n;
    }

    static void round(double x) {
        note("floor", Double.doubleToLongBits(Math.floor(x)));
        note("ceil", Double.doubleToLongBits(Math.ceil(x)));
        note("rint", Double.doubleToLongBits(Math.rint(x)));
    }

    static void fuse(double x, double y, double z) {
        if (Math.abs(x) != Double.MAX_VALUE && x != 0x1p-1074) { // the library's own code takes long over these
            note("fma", Double.hashCode(Math.fma(x, y, z)));
        }
        note("float fma", Float.floatToIntBits(Math.fma((float) x, (float) y, (float) z)));
    }
}
