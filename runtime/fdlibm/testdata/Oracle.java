import java.io.*;

/** Reads pairs of doubles and answers each with the values of StrictMath's native functions. */
public class Oracle {
    public static void main(String[] args) throws IOException {
        var in = new DataInputStream(new BufferedInputStream(System.in));
        try (var out = new DataOutputStream(new BufferedOutputStream(System.out))) {
            for (int left = Integer.parseInt(args[0]); left > 0; left--) {
                double x = in.readDouble(), y = in.readDouble();
                for (double value : new double[] {
                    StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.asin(x), StrictMath.acos(x),
                    StrictMath.atan(x), StrictMath.log(x), StrictMath.log10(x), StrictMath.log1p(x), StrictMath.expm1(x),
                    StrictMath.sinh(x), StrictMath.cosh(x), StrictMath.tanh(x), StrictMath.sqrt(x),
                    StrictMath.atan2(x, y), StrictMath.IEEEremainder(x, y)}) {
                    out.writeDouble(value);
                }
            }
        }
    }
}
