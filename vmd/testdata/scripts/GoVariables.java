import java.security.MessageDigest;
import java.util.Arrays;

/** Shows what Go's variables could change. */
public class GoVariables {
    public static void main(String[] args) throws Exception {
        System.out.println(Arrays.toString(MessageDigest.getInstance("MD5").digest(new byte[1000])));
        System.out.println(System.getenv("GODEBUG"));
        new ProcessBuilder("sh", "-c", "env | grep ^GO | sort").inheritIO().start().waitFor();
    }
}
