Description: A stack with a module and a private resource type, both from the folder `types`

Parameters:
  OrderKey:
    Type: String
    Default: id

Resources:
  Orders:
    Type: Acme::Data::Store::MODULE
    Properties:
      Key: !Ref OrderKey

  Checkout:
    Type: Acme::Shop::Flag
    Properties:
      Name: checkout
      Enabled: true

Outputs:
  TableArn:
    Value: !GetAtt Orders.Table.Arn
