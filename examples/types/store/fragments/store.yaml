Parameters:
  Key:
    Type: String

Resources:
  Table:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - AttributeName: !Ref Key
          AttributeType: S
      KeySchema:
        - AttributeName: !Ref Key
          KeyType: HASH
