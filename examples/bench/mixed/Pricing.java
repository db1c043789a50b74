// Money and statistics: BigDecimal, Math's functions, and sorting doubles.
// args: 150
import java.math.*;
import java.util.*;

public class Pricing {
    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(7);
        BigDecimal total = BigDecimal.ZERO;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            double[] prices = new double[10_000];
            for (int i = 0; i < prices.length; i++) {
                double gauss = Math.sqrt(-2 * Math.log(1 - random.nextDouble())) * Math.cos(2 * Math.PI * random.nextDouble());
                prices[i] = Math.max(1, Math.min(500, 100 * Math.exp(0.2 * gauss) + Math.pow(1.01, i % 12)));
            }
            Arrays.sort(prices);
            BigDecimal rate = new BigDecimal("1.0375");
            for (int i = 0; i < prices.length; i += 2) {
                BigDecimal price = BigDecimal.valueOf(Math.round(prices[i]) * 100 + i % 100, 2);
                total = total.add(price.multiply(rate).divide(BigDecimal.valueOf(3 + i % 9), 2, RoundingMode.HALF_EVEN));
            }
        }
        System.out.println("checksum " + total);
    }
}
