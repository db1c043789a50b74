/** What every program needs. */
public class Least {
    public static void main(String[] args) {
        System.out.println(args.length);
    }
}
