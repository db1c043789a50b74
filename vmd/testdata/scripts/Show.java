/** Prints each argument as a system property, and whether assertions are on. */
public class Show {
    public static void main(String[] args) {
        for (String key : args) System.out.println(key + "=" + System.getProperty(key));
        System.out.println("assertions " + Show.class.desiredAssertionStatus());
        System.out.println("processors " + Runtime.getRuntime().availableProcessors());
    }
}
