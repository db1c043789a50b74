/** A variable that is small on a loop's first way round may be large on another. */
public class UnfinishedLoops {
    static int smallFirst(int rounds) {
        int x = 0, sum = 0;
        while (true) {
            if (--rounds % 3 == 0) {
                x = 1;
                continue;
            }
            sum += (byte) x + (char) x + (x & 1);
            if (rounds < 0) return sum;
            x = rounds * 100_003;
        }
    }

    static int smallLast(int rounds) {
        int x = 0, sum = 0;
        while (true) {
            if (--rounds % 3 != 0) {
                sum += (byte) x + (char) x + (x & 1);
                if (rounds < 0) return sum;
                x = rounds * 100_003;
                continue;
            }
            x = 1;
        }
    }

    public static void main(String[] args) {
        long first = 0, last = 0;
        for (int i = 0; i < 20_000; i++) {
            first += smallFirst(i & 31);
            last += smallLast(i & 31);
        }
        System.out.println(first + " " + last);
    }
}
