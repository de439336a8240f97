package dev.cipolla.keyservices;

import dev.cipolla.error.Errors;
import dev.cipolla.keys.KeyService;
import dev.cipolla.keys.KeyUri;
import dev.cipolla.keys.MasterKey;
import java.net.URI;
import java.net.URISyntaxException;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the URI of a key in AWS KMS: its ARN, or its id or alias with a region. */
public final class AwsKms implements KeyService {
  private static final Pattern KEY =
      Pattern.compile(
          "(?://)?((?:arn:[\\w-]+:kms:([a-z\\d-]+):\\d{12}:(?:key|alias)/|alias/)?\\w[\\w/-]*)");

  @Override
  public String scheme() {
    return "aws-kms";
  }

  @Override
  public MasterKey open(KeyUri uri) throws SQLException {
    uri.allow("region", "endpoint");
    Matcher key = KEY.matcher(uri.path());
    String region = uri.parameters().get("region");
    if (key.matches() && key.group(2) != null && (region == null || region.equals(key.group(2)))) {
      region = key.group(2);
    } else if (!key.matches()
        || key.group(2) != null
        || region == null
        || !region.matches("[a-z\\d-]+")) {
      throw Errors.setup(
          "The master key's AWS KMS URI is not valid, or does not name exactly one region",
          "Write it as aws-kms://arn:aws:kms:REGION:ACCOUNT:key/ID, or as aws-kms://alias/NAME?region=REGION.");
    }
    String endpoint = uri.parameters().get("endpoint");
    return new AwsKmsKey(key.group(1), region, endpoint == null ? null : endpoint(endpoint));
  }

  private static URI endpoint(String text) throws SQLException {
    SQLException invalid =
        Errors.setup(
            "The endpoint of AWS KMS is not a valid https: address",
            "Only one on this machine may start with http:.");
    try {
      URI endpoint = new URI(text);
      if (endpoint.getHost() == null || !KeyUri.isPrivate(endpoint)) {
        throw invalid;
      }
      return endpoint;
    } catch (URISyntaxException e) {
      throw invalid;
    }
  }
}
